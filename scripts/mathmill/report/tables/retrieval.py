"""Retrieval benchmarks and premise selection, with a block for each dataset."""

from collections import Counter

from mathmill.report.names import Names
from mathmill.report.run import Run
from mathmill.report.table import Block, Row, Table
from mathmill.report.tables.blocks import score_table, table
from mathmill.retriever.pairs import HELD_OUT, NEGATIVES, REMOVED, TRAINED

_PROTOCOLS = {
    "all candidates": "all candidates",
    "uncited premises": "premises never cited in training",
    "no near-copy": "queries with no near-copy in training",
    "sampled negatives": "sampled negatives",
}
_PROTOCOLS_NOTE = (
    "Uncited premises are those that no training query cites. No near-copy keeps the queries that"
    " resemble no training query. Sampled negatives ranks the premises among a few random others."
)
_PAIRS_NOTE = (
    "Hard negatives counts the training pairs that come with one. A pair is removed if it overlaps"
    " a text that is scored or held out."
)


def _every_measure(run: Run, task: str, setting: str) -> Table:
    protocols = [p for p in run.main_protocols(task) if p.setting == setting]
    blocks = {f"{p.dataset}, {p.split}": {m: (p, m) for m in run.measures(p)} for p in protocols}
    return score_table(run, blocks)


@table("retrieval-scores", "retrieval", "Retrieval from all documents")
def all_documents(run: Run) -> Table:
    return _every_measure(run, "retrieval", "all documents")


@table("retrieval-judged", "retrieval", "Retrieval from each query's judged documents")
def judged_documents(run: Run) -> Table:
    return _every_measure(run, "retrieval", "judged documents")


@table("retrieval-arqmath", "retrieval", "Retrieval on ARQMath, with its organisers' measures")
def arqmath(run: Run) -> Table:
    return _every_measure(run, "retrieval", "ARQMath")


@table("retriever-pairs", "retrieval", "The retriever's pairs, by kind and source")
def retriever_pairs(run: Run) -> Table:
    removed = Counter[str]()
    for key, count in run.statistics[REMOVED].items():
        removed[key.partition(": ")[0]] += count
    groups = {"training": TRAINED, "hard negatives": NEGATIVES, "held out": HELD_OUT}
    columns = {name: run.statistics[group] for name, group in groups.items()} | {"removed": removed}
    rows = [Row(key, [own[key] for own in columns.values()]) for key in columns["training"]]
    names = Names({row.key: ", ".join(run.names[it] for it in row.key.split("/")) for row in rows})
    total = [Row("all", [own.total() for own in columns.values()])] if rows else []
    return Table("pairs", list(columns), [Block("", rows + total)], [_PAIRS_NOTE], names=names)


@table("premise-scores", "premises", "Premise selection, ranking every candidate")
def premises(run: Run) -> Table:
    return _every_measure(run, "premises", "all candidates")


@table("premise-protocols", "premises", "Premise selection under harder and easier protocols (MAP)")
def premise_protocols(run: Run) -> Table:
    blocks = {
        f"{p.dataset}, {p.split}": {
            k: (p._replace(setting=s), "MAP") for k, s in _PROTOCOLS.items()
        }
        for p in run.main_protocols("premises")
    }
    return score_table(run, blocks, [_PROTOCOLS_NOTE])
