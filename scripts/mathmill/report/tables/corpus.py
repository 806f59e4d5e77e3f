"""The corpus, and what pre-training on it achieved."""

from mathmill.report.caveats import ONE_SEED
from mathmill.report.names import Names
from mathmill.report.run import Run
from mathmill.report.table import Block, Row, Table
from mathmill.report.tables.blocks import cell, rows_of, table
from mathmill.report.tables.search import RERANKING, bpref_columns
from mathmill.report.tables.topics import macro_columns

_OBJECTIVES = {
    "MLM": "mlm_accuracy",
    "MLM, formula tokens": "formula_mlm_accuracy",
    "CCP": "ccp_accuracy",
    "MSP": "msp_accuracy",
}
_OBJECTIVES_NOTE = (
    "MLM (masked language modelling) fills in hidden tokens. CCP (context correspondence"
    " prediction) tells whether a context belongs to its formula. MSP (masked substructure"
    " prediction) names a neighbour of a node that was cut from its tree. Chance gives CCP's"
    " commoner answer, and any other node for MSP."
)
_INPUTS = {
    "variant: full": "Formula, context and tree",
    "variant: no-opt": "Formula and context",
    "variant: no-context": "Formula and tree",
    "variant: formula-only": "Formula alone",
}
_VARIANTS = ("mathbert", "mathbert-no-opt", "mathbert-no-context", "mathbert-formula-only")


@table("corpus-size", "corpus", "Papers and formulas in the corpus", "MathBERT, section 3.3")
def corpus_size(run: Run) -> Table | None:
    papers, formulas = run.statistics["Papers by split"], run.statistics["Formulas by split"]
    rows = [Row(split, [papers[split], formulas[split]]) for split in papers]
    block = Block("", [*rows, Row("all", [papers.total(), formulas.total()])])
    return Table("split", ["papers", "formulas"], [block]) if rows else None


@table(
    "pretraining-accuracy", "pretrain", "Accuracy at the pre-training objectives on test papers (%)"
)
def pretraining_accuracy(run: Run) -> Table:
    blocks = []
    for protocol in run.protocols("pretrain"):
        rows = [
            Row(system, [cell(run, protocol, system, m) for m in _OBJECTIVES.values()])
            for system in sorted(
                run.systems(protocol), key=lambda s: (s == "mathbert", s == "start")
            )
        ]
        blocks.append(Block(f"variant: {protocol.setting}", rows))
    names = Names({"start": "Before training", "mathbert": "After training", **_INPUTS})
    return Table("system", list(_OBJECTIVES), blocks, [_OBJECTIVES_NOTE], names=names)


@table("mathbert-table5", "pretrain", "Ablations: bpref and macro scores (%)", "MathBERT, Table 5")
def ablations(run: Run) -> Table | None:
    search = {f"search: {name}": column for name, column in bpref_columns(RERANKING).items()}
    columns = {**search, **macro_columns("test")}
    if not any(set(_VARIANTS[1:]) & set(run.systems(p)) for p, _ in columns.values()):
        return None
    systems = [*_VARIANTS, "untrained"]
    cells = [[cell(run, p, system, m) for system in systems] for p, m in columns.values()]
    block = Block("", rows_of(systems, cells))
    return Table("pre-training", list(columns), [block], [ONE_SEED] * (run.seeds < 2))
