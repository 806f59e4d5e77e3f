"""From what a user declared to the scores that it names, in one experiment or several."""

import difflib
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from mathmill.config.report import Dataset, Selection
from mathmill.errors import InputError
from mathmill.evaluation.resampling import paired
from mathmill.evaluation.rows import Comparison
from mathmill.report import caveats
from mathmill.report.estimates import Difference, Protocol, pool_differences
from mathmill.report.names import Names, listed
from mathmill.report.run import Run
from mathmill.report.summary import FRACTIONS, systems_of
from mathmill.report.table import Number

_OTHER_ITEMS = "The experiments were not all scored on the same items, so compare them with care."


@dataclass(frozen=True)
class Entry:
    """A system of one experiment."""

    experiment: str
    system: str
    run: Run

    @property
    def key(self) -> str:
        return f"{self.experiment}/{self.system}".removeprefix("/")


@dataclass(frozen=True)
class Column:
    protocol: Protocol
    metric: str
    group: str  # what a reader calls the dataset


@dataclass(frozen=True)
class Grid:
    where: str  # in the settings
    selection: Selection
    runs: dict[str, Run]  # by experiment; the run at hand is ""
    names: Names
    columns: list[Column]
    entries: list[Entry]

    def number(self, entry: Entry, column: Column) -> Number | None:
        estimate = entry.run.score(column.protocol, entry.system, column.metric)
        return Number(estimate, self.is_percent(column)) if estimate else None

    def is_percent(self, column: Column) -> bool:
        wanted = self.selection.percent
        return column.protocol.task not in FRACTIONS if wanted is None else wanted

    def label(self, entry: Entry) -> str:
        """A system that stands there once needs no experiment's name."""
        if entry.experiment and entry.key in self.names:
            return self.names[entry.key]
        again = sum(other.system == entry.system for other in self.entries) > 1
        suffix = f" ({self.names[entry.experiment]})" if again and entry.experiment else ""
        return self.names[entry.system] + suffix

    def find(self, name: str) -> list[Entry]:
        """`experiment/system`, or a system in each experiment that scored it."""
        experiment, _, system = name.rpartition("/")
        within = [experiment] if experiment else self.selection.experiments or [""]
        protocols = [column.protocol for column in self.columns]
        scored = {e: systems_of(self.runs[e], protocols) for e in within}
        found = [Entry(e, system, self.runs[e]) for e in within if system in scored[e]]
        if not found and system not in self._failed:
            known = [system for own in scored.values() for system in own]
            raise _unknown(self.where, f"{name} has no score on its datasets", system, known)
        return found

    @property
    def _failed(self) -> list[str]:
        return [name for run in self.runs.values() for name, _ in run.failures]

    def notes(self) -> Iterator[str]:
        protocols, systems = [c.protocol for c in self.columns], [e.system for e in self.entries]
        if failed := [self.names[s] for s in self.selection.systems if s in self._failed]:
            yield f"Scores are missing where a system failed: {listed(failed)}."
        for column in self.columns:
            if len({it.estimate.n for e in self.entries if (it := self.number(e, column))}) > 1:
                yield _OTHER_ITEMS
                break
        rivals = sum(map(caveats.is_training, systems)) > 1 or len(set(systems)) < len(systems)
        if rivals and any(entry.run.seeds < 2 for entry in self.entries):
            yield caveats.ONE_SEED
        encoders = [entry.system for entry in self.entries if entry.system in entry.run.encoders]
        yield from caveats.caveats(protocols, systems, encoders)


def waiting_for(run: Run, selection: Selection) -> list[str]:
    """The experiments that it names and that have not been run yet."""
    return [name for name in selection.mentioned if name not in run.experiments]


def select(run: Run, selection: Selection, where: str) -> Grid:
    runs = {name: run.experiments[name] for name in selection.mentioned}
    if not selection.experiments:
        runs = {"": run, **runs}
    names = Names({**run.names, **selection.names})
    grid = Grid(where, selection, runs, names, [], [])
    grid = replace(grid, columns=list(_columns(grid)))
    protocols = [column.protocol for column in grid.columns]
    every = (system for it in runs.values() for system in systems_of(it, protocols))
    found = (entry for name in selection.systems or every for entry in grid.find(name))
    return replace(grid, entries=list({entry.key: entry for entry in found}.values()))


def _columns(grid: Grid) -> Iterator[Column]:
    chosen = {p: it for it in grid.selection.datasets for p in _protocols(grid, it)}
    offered: list[str] = []
    for protocol, dataset in chosen.items():
        runs = [run for run in grid.runs.values() if protocol in run.results]
        offered += (own := [metric for run in runs for metric in run.measures(protocol)])
        wanted = dataset.measures or grid.selection.measures or runs[0].main_measures(protocol)
        lacking = [metric for metric in wanted if metric not in own]
        if lacking and (dataset.measures or lacking == wanted):
            raise _unknown(grid.where, f"{dataset.dataset} has no {lacking[0]}", lacking[0], own)
        group = _group(grid.names, protocol, chosen)
        yield from (Column(protocol, m, group) for m in dict.fromkeys(wanted) if m in own)
    for metric in set(grid.selection.measures) - set(offered):
        raise _unknown(grid.where, f"no dataset has {metric}", metric, offered)


def _protocols(grid: Grid, wanted: Dataset) -> list[Protocol]:
    """Those that match, and of those the summary's choice."""
    found = list(dict.fromkeys(protocol for run in grid.runs.values() for protocol in run.results))
    for part in ("dataset", "task", "split", "setting"):
        known = [getattr(protocol, part) for protocol in found]
        if value := getattr(wanted, part):
            if value not in known:
                raise _unknown(grid.where, f"no score has the {part} {value}", value, known)
            found = [protocol for protocol in found if getattr(protocol, part) == value]
    main = [protocol for run in grid.runs.values() for protocol in run.main_protocols()]
    for part in ("split", "setting"):
        usual = {(p.task, p.dataset, getattr(p, part)) for p in main}
        found = [p for p in found if (p.task, p.dataset, getattr(p, part)) in usual] or found
    return found


def _group(names: Names, protocol: Protocol, chosen: dict[Protocol, Dataset]) -> str:
    """The dataset's name, with whatever tells this protocol from its others."""
    wanted = chosen[protocol]
    alike = [
        p for p, it in chosen.items() if (p.dataset, it.name) == (protocol.dataset, wanted.name)
    ]
    parts = [
        part for part in ("task", "split", "setting") if len({getattr(p, part) for p in alike}) > 1
    ]
    if not wanted.name and protocol.task in ("search", "topics"):
        parts.append("setting")
    told = [names[getattr(protocol, part)] for part in dict.fromkeys(parts)]
    return ", ".join([wanted.name or names[protocol.dataset], *told])


def _unknown(where: str, problem: str, name: str, known: Collection[str]) -> InputError:
    close = difflib.get_close_matches(name, known, n=1)
    choices = f"choose from {', '.join(list(dict.fromkeys(known))[:30]) or 'a run that has scores'}"
    return InputError(f"{where}: {problem}; {f'did you mean {close[0]}?' if close else choices}")


def lead(entry: Entry, baseline: Entry, column: Column) -> Difference | None:
    """The run's own paired test, or else a new one from each unit's results, seed by seed."""
    protocol, metric = column.protocol, column.metric
    if entry.run is baseline.run:
        if entry.system == baseline.system:
            return None
        if stored := entry.run.lead(protocol, metric, entry.system, baseline.system):
            return replace(stored, baseline=baseline.key)
    ours, theirs = (
        [seed.get((*protocol, metric), {}).get(it.system) for seed in it.run.units]
        for it in (entry, baseline)
    )
    names, rows = (*protocol[:3], entry.key, baseline.key, protocol.setting, metric), []
    # Where one experiment has fewer seeds, they are used again.
    for seed in range(max(len(ours), len(theirs)) if ours and theirs else 0):
        first, second = ours[seed % len(ours)], theirs[seed % len(theirs)]
        if not (first and second and first.names == second.names):
            return None
        rows.append(Comparison(*names, *paired(first.measured, second.measured), first.measured.n))
    return next(iter(pool_differences(rows)), None)
