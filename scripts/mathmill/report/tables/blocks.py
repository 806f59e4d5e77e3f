"""The parts from which tables are built."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from mathmill.report import caveats
from mathmill.report.catalogue import Catalogue, Exhibit
from mathmill.report.estimates import SIGNIFICANCE, Protocol, corrected
from mathmill.report.names import Names, listed, sentence
from mathmill.report.published import published, quoted_block
from mathmill.report.run import Run
from mathmill.report.summary import FRACTIONS, systems_of
from mathmill.report.table import Block, Cell, Number, Row, Table

table = Catalogue[Table]()

Columns = Mapping[str, tuple[Protocol, str]]  # each column's protocol and measure


def cell(run: Run, protocol: Protocol, system: str, metric: str) -> Number | None:
    estimate = run.score(protocol, system, metric)
    return Number(estimate, percent=protocol.task not in FRACTIONS) if estimate else None


def score_table(run: Run, blocks: Mapping[str, Columns], notes: Sequence[str] = ()) -> Table:
    """A block under each title, with a row for every system that was scored."""
    keys = list(dict.fromkeys(key for columns in blocks.values() for key in columns))
    built, protocols = [], []
    for title, columns in blocks.items():
        protocols += (own := [protocol for protocol, _ in columns.values()])
        systems = systems_of(run, own)
        scores = {key: _tested(run, *columns[key], systems) for key in columns}
        cells = [scores.get(key, [None] * len(systems)) for key in keys]
        built.append(Block(title, rows_of(systems, cells)))
    shown = [row.key for block in built for row in block.rows]
    if run.seeds < 2 and len(set(filter(caveats.is_training, shown))) > 1:
        notes = [*notes, caveats.ONE_SEED]
    return Table("system", keys, built, [*notes, *caveats.caveats(protocols, shown, run.encoders)])


def _tested(run: Run, protocol: Protocol, metric: str, systems: list[str]) -> list[Number | None]:
    baseline = run.baseline(protocol, metric) or ""
    found = ((system, cell(run, protocol, system, metric)) for system in systems)
    return [it and replace(it, lead=run.lead(protocol, metric, s, baseline)) for s, it in found]


def rows_of(keys: Sequence[str], columns: Sequence[Sequence[Number | None]]) -> list[Row]:
    marked = [_with_the_best(column) for column in columns]
    return [Row(key, [column[place] for column in marked]) for place, key in enumerate(keys)]


def _with_the_best(column: Sequence[Number | None]) -> Sequence[Cell]:
    """Scores that print alike tie, and where all do, none is the best."""
    values = {float(number.value) for number in column if number}
    best = max(values) if len(values) > 1 else None
    return [it and replace(it, best=float(it.value) == best) for it in column]


def finished(exhibit: Exhibit[Table], run: Run) -> Table | None:
    """Only what was run, with daggers, the paper's figures, and the notes that explain them."""
    built = exhibit.build(run)
    if built is None:
        return None
    every = range(len(built.columns))
    filled = [place for place in every if any(r.cells[place] is not None for r in built.rows)]
    if not built.with_columns(filled).blocks:
        return None
    splits = {f"{p.dataset}, {p.split}": f"{run.names[p.dataset]} ({p.split})" for p in run.results}
    built = _corrected(replace(built, names=Names({**splits, **run.names, **built.names})))
    blocks, notes = list(built.blocks), [*_legend(built, run), *built.notes]
    if exhibit.counterpart:
        blocks.append(quoted_block(exhibit.name, built.columns))
        notes.append(published()[exhibit.name]["note"])
    notes += [caveats.SAMPLE] * run.is_sample
    return replace(built, blocks=blocks, notes=notes).with_columns(filled)


def _corrected(built: Table) -> Table:
    """All the tests of a table are one family."""
    leads = iter(corrected([number.lead for number in built.numbers() if number.lead]))

    def adjusted(it: Cell) -> Cell:
        return replace(it, lead=next(leads)) if isinstance(it, Number) and it.lead else it

    blocks = [
        replace(block, rows=[Row(row.key, list(map(adjusted, row.cells))) for row in block.rows])
        for block in built.blocks
    ]
    return replace(built, blocks=blocks)


def _legend(built: Table, run: Run) -> Iterator[str]:
    numbers = list(built.numbers())
    if any(number.best for number in numbers):
        yield f"Bold marks the best of each column{' in a block' * (len(built.blocks) > 1)}."
    if tests := [it.lead for it in numbers if it.lead and it.lead.is_tested]:
        baselines = listed((built.names[test.baseline] for test in tests), "or")
        several = len({test.baseline for test in tests}) > 1
        over = f"the strongest simple baseline ({baselines})" if several else baselines
        correction = f", with Holm's correction for {len(tests)} tests" * (len(tests) > 1)
        yield (
            f"† marks a significant lead over {over}: p < {SIGNIFICANCE} in a paired"
            f" randomisation test{correction}."
        )
        if untested := _untested(built):
            yield sentence(f"Not tested: {listed(untested)}")
    if any(number.spread for number in numbers):
        yield "Scores are means ± standard deviations over seeds."
    if built.intervals and any(number.interval for number in numbers):
        yield "Brackets hold 95% bootstrap intervals."
    if not all(number.interval for number in numbers):
        yield caveats.TOO_FEW


def _untested(built: Table) -> list[str]:
    """The columns in which no dagger could stand."""
    names = []
    for place, (group, name) in enumerate(built.headings):
        numbers = [it for row in built.rows if isinstance(it := row.cells[place], Number)]
        if numbers and not any(number.lead for number in numbers):
            names.append((group, name))
    tested = {name for pair in built.headings if pair not in names for name in pair[1:]}
    return [f"{name} of {group}" if name in tested else name for group, name in names]
