"""What a run produced, as tables, figures and the page read it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from mathmill.config.pretrain import SNAPSHOT
from mathmill.config.report import Report
from mathmill.config.retriever import RETRIEVER, START
from mathmill.evaluation.outcomes import SIMPLE_BASELINES
from mathmill.evaluation.rows import read_comparisons, read_scores
from mathmill.evaluation.stored import Units, read_units
from mathmill.files.history import History, read_history
from mathmill.files.jsonfiles import read_json
from mathmill.files.statistics import Statistics
from mathmill.files.versions import check_version
from mathmill.report.estimates import (
    Difference,
    Estimate,
    Protocol,
    Results,
    pool_differences,
    pool_scores,
)
from mathmill.report.names import Names
from mathmill.report.sources import RunFiles, ScoreFiles, read_settings

VERSION = 1
RECOMMENDED = "mathmill"
FAILURES = "Systems that failed"
# What the summary shows, where a run has it.
_MAIN_SETTINGS = {
    "retrieval": ("all documents", "judged documents", "ARQMath"),
    "search": ("re-ranking", "searching the corpus"),
    "topics": ("formula only", "with context"),
    "headlines": ("all questions",),
    "premises": ("all candidates",),
}
_MAIN_MEASURES = {
    "retrieval": ("nDCG@10", "nDCG′"),
    "search": ("bpref harmonic mean",),
    "topics": ("f1",),
    "headlines": ("ROUGE-1", "ROUGE-1 without markup"),
    "premises": ("MAP",),
}
_MAIN_SPLITS = ("test", "concrete")


@dataclass(frozen=True)
class Run:
    results: Results = field(default_factory=dict)
    differences: Sequence[Difference] = ()
    seeds: int = 1
    outcomes: Sequence[Path] = ()
    encoders: Collection[str] = ()  # the systems that rest on a model trained elsewhere
    is_sample: bool = False
    report: Report = field(default_factory=Report)
    experiments: Mapping[str, "Run"] = field(default_factory=dict)  # those that `report` names
    statistics: Statistics = field(default_factory=Statistics)
    histories: Mapping[str, History] = field(default_factory=dict)
    similarity: Mapping[str, Any] = field(default_factory=dict)
    confusions: Mapping[str, Any] = field(default_factory=dict)
    snapshots: Results = field(default_factory=dict)  # of pre-training; only one figure shows them

    @classmethod
    def read(cls, files: RunFiles, report: Report | None = None, is_sample: bool = False) -> "Run":
        counts = Statistics()
        for path in (path for paths in files.statistics.values() for path in paths):
            counts.add(Statistics.read(path))
        run = replace(
            cls._scored(files.scores),
            is_sample=is_sample,
            report=report or Report(),
            statistics=counts,
            histories={path.parent.name: read_history(path) for path in files.histories},
            similarity=read_document(files.similarity),
            confusions=read_document(files.confusions),
        )
        others = files.experiments.items()
        beside = {name: run if it == files.scores else cls._scored(it) for name, it in others}
        return replace(run, experiments=beside)

    @classmethod
    def open(cls, folder: Path) -> "Run":
        """The scores alone of a results folder."""
        return cls._scored(ScoreFiles.within(folder))

    @classmethod
    def _scored(cls, files: ScoreFiles) -> "Run":
        seeds = len(files.metrics)
        scores = [score for path in files.metrics for score in read_scores(path)]
        results = pool_scores(it for it in scores if not it.system.startswith(SNAPSHOT))
        snapshots = pool_scores(it for it in scores if it.system.startswith(SNAPSHOT))
        rows = (row for path in files.comparisons for row in read_comparisons(path))
        tests = pool_differences((it for it in rows if not it.system.startswith(SNAPSHOT)), seeds)
        encoders = {name for path in files.settings for name in _encoders(read_settings(path))}
        return cls(results, tests, seeds, files.outcomes, encoders, snapshots=snapshots)

    @cached_property
    def names(self) -> Names:
        return Names(self.report.names)

    @property
    def failures(self) -> list[tuple[str, str]]:
        """Each user's system that failed, with the cause."""
        return [key.partition(": ")[::2] for key in self.statistics[FAILURES]]

    def protocols(self, task: str) -> list[Protocol]:
        return [protocol for protocol in self.results if protocol.task == task]

    def systems(self, protocol: Protocol) -> list[str]:
        return list(self.results.get(protocol, ()))

    def measures(self, protocol: Protocol) -> list[str]:
        return list(
            dict.fromkeys(m for own in self.results.get(protocol, {}).values() for m in own)
        )

    def score(self, protocol: Protocol, system: str, metric: str) -> Estimate | None:
        return self.results.get(protocol, {}).get(system, {}).get(metric)

    def main_protocols(self, *tasks: str) -> list[Protocol]:
        """Each dataset's main settings on its test split, or else on the splits that it has."""
        found = [
            protocol
            for task in tasks or _MAIN_SETTINGS
            for protocol in self.protocols(task)
            if protocol.setting in _MAIN_SETTINGS.get(task, ())
        ]
        tested = {(p.task, p.dataset) for p in found if p.split in _MAIN_SPLITS}
        return [p for p in found if p.split in _MAIN_SPLITS or (p.task, p.dataset) not in tested]

    def main_measures(self, protocol: Protocol) -> list[str]:
        own = self.measures(protocol)
        return [m for m in _MAIN_MEASURES.get(protocol.task, ()) if m in own] or own[:1]

    def baseline(self, protocol: Protocol, metric: str) -> str | None:
        """The strongest simple baseline. In re-ranking, the order that was given is one too."""
        simple = set(SIMPLE_BASELINES)
        if protocol.setting == "re-ranking":
            simple.update(self.systems(protocol._replace(setting="published runs")))
        scores = {s: self.score(protocol, s, metric) for s in self.systems(protocol) if s in simple}
        values = {system: score.value for system, score in scores.items() if score}
        return max(values, key=values.__getitem__, default=None)

    def lead(self, protocol: Protocol, metric: str, system: str, over: str) -> Difference | None:
        return self._leads.get((protocol, metric, system, over))

    @cached_property
    def units(self) -> list[dict[Any, dict[str, Units]]]:
        """For each seed."""
        return [read_units(path) for path in self.outcomes]

    @cached_property
    def _leads(self) -> dict[tuple[Protocol, str, str, str], Difference]:
        both = (*(d.reversed() for d in self.differences), *self.differences)
        return {(d.protocol, d.metric, d.system, d.baseline): d for d in both}


def _encoders(settings: Mapping[str, Any]) -> list[str]:
    within = [RECOMMENDED] if settings.get("retrieval", {}).get("encoder") else []
    ours = [START, RETRIEVER] if settings.get("retriever", {}).get("scored") else []
    return [*settings.get("encoders", ()), *ours, *within]


def read_document(path: Path | None) -> dict[str, Any]:
    """A versioned JSON file; empty if its task is left out."""
    if path is None:
        return {}
    stored = read_json(path)
    check_version(path, stored.get("version", VERSION), VERSION)
    return stored
