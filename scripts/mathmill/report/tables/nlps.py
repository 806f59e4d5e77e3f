"""The tables of NL-PS."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from mathmill.report.estimates import Protocol
from mathmill.report.run import Run
from mathmill.report.summary import systems_of
from mathmill.report.table import Block, Row, Table
from mathmill.report.tables.blocks import cell, table

_ALL = "all candidates"
_TOKENISATIONS = {
    "expressions": "formulas as words",
    "symbols": "formulas as symbols",
    "characters": "characters",
}
_SIZES = (50, 100, 200)
_PVDBOW = "PV-DBOW is paragraph vectors (distributed bag of words), of the size shown under it."
_SHORT_NAMES = {"tfidf-symbols": "tfidf", "pvdbow-symbols-100": "pvdbow"}
_SYSTEMS = ("tfidf", "pvdbow", "neighbours", "mathbert", "mathmill")


def _settings_like(run: Run, start: str) -> list[str]:
    found = (protocol.setting for protocol in run.protocols("premises"))
    return sorted({setting for setting in found if setting.startswith(start)})


def _by_dataset(
    run: Run, corner: str, columns: Sequence[str], rows: Callable[[Protocol], Sequence[Row]]
) -> Table:
    """A block for each dataset, from the protocol that ranks all its candidates."""
    protocols = run.main_protocols("premises")
    return Table(corner, columns, [Block(f"{p.dataset}, {p.split}", rows(p)) for p in protocols])


def _counts(corner: str, column: str, counts: dict[str, int], run: Run) -> Table:
    rows = [Row(name, [count]) for name, count in counts.items()]
    return Table(corner, [column], [Block("", rows)] if run.statistics["Premise graph"] else [])


@table("nlps-table1", "graph", "ProofWiki's entries by type", "NL-PS, Table 1")
def entries(run: Run) -> Table:
    types = run.statistics["Entries by type"]
    return _counts("type", "entries", {**types, "total": types.total()}, run)


@table("nlps-graph", "graph", "The premise graph", "NL-PS, section 5")
def graph(run: Run) -> Table:
    premises, dependants = (
        run.statistics[f"{of} for each entry"] for of in ("Premises", "Dependants")
    )
    counts = {
        **run.statistics["Premise graph"],
        "entries with 1 to 5 premises": _up_to(premises, 5),
        "most premises of one entry": max(map(int, premises), default=0),
        "entries with 1 to 3 dependants": _up_to(dependants, 3),
    }
    return _counts("measure", "count", counts, run)


def _up_to(histogram: Counter[str], most: int) -> int:
    return sum(histogram[str(count)] for count in range(1, most + 1))


@table("nlps-table2", "premises", "Premise selection by tokenisation (MAP)", "NL-PS, Table 2")
def tokenisations(run: Run) -> Table:
    def row(protocol: Protocol, tokens: str) -> Row:
        names = [f"tfidf-{tokens}", *(f"pvdbow-{tokens}-{size}" for size in _SIZES)]
        cells = [cell(run, protocol, _SHORT_NAMES.get(name, name), "MAP") for name in names]
        return Row(_TOKENISATIONS[tokens], cells)

    columns = ["TF-IDF", *(f"PV-DBOW: {size}" for size in _SIZES)]
    built = _by_dataset(run, "tokens", columns, lambda p: [row(p, t) for t in _TOKENISATIONS])
    return replace(built, notes=[_PVDBOW])


@table("nlps-table3", "premises", "Premise selection within a category (MAP)", "NL-PS, Table 3")
def categories(run: Run) -> Table | None:
    within = _settings_like(run, "within ")
    return _by_setting(run, "ranked", {s: s for s in (_ALL, *within)}) if within else None


@table("nlps-table4", "premises", "Selecting premises of premises (MAP)", "NL-PS, Table 4")
def hops(run: Run) -> Table:
    return _by_setting(run, "relevant", {_ALL: "1 hop", "2 hops": "2 hops", "3 hops": "3 hops"})


def _by_setting(run: Run, corner: str, labels: dict[str, str]) -> Table:
    def row(protocol: Protocol) -> Row:
        scored = run.score(protocol, _SYSTEMS[0], "MAP")
        label = labels[protocol.setting] + (f" (n = {scored.n:,})" if scored else "")
        return Row(label, [cell(run, protocol, system, "MAP") for system in _SYSTEMS])

    return _by_dataset(
        run, corner, _SYSTEMS, lambda p: [row(p._replace(setting=s)) for s in labels]
    )


@table("nlps-table5", "premises", "Pairwise premise classifiers (MAP)", "NL-PS, Table 5")
def pairwise(run: Run) -> Table:
    settings = [*_settings_like(run, "re-ranked "), "sampled negatives"]

    def rows(protocol: Protocol) -> list[Row]:
        pools = [protocol._replace(setting=setting) for setting in settings]
        systems = [s for s in systems_of(run, pools) if s.endswith("-pairwise")]
        return [Row(s, [*(cell(run, pool, s, "MAP") for pool in pools), ""]) for s in systems]

    return _by_dataset(run, "system", [*settings, "protocol not stated"], rows)
