"""From every benchmark's plan to the jobs that fit, predict and score, for one seed."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from mathmill.config.settings import Settings
from mathmill.files.statistics import Statistics
from mathmill.jobs import headlines, premises, retrieval, search, topics
from mathmill.jobs.job import Job
from mathmill.jobs.plans import BenchmarkPlan, Group, filled
from mathmill.jobs.pretraining import one_gpu, snapshots, variants
from mathmill.jobs.resources import rising
from mathmill.jobs.retriever import retriever_jobs
from mathmill.jobs.users import check_names, scored, users_systems, with_systems
from mathmill.jobs.vectors import users_encoders

_RESULTS = {"scores": "scores.tsv", "comparisons": "comparisons.tsv", "units": "outcomes.parquet"}
_FAILURES = "failures.json"


@dataclass(frozen=True)
class Tasks:
    settings: Settings
    corpus: Mapping[str, Path]  # by split
    entries: Path  # of the graph

    @cached_property
    def plans(self) -> list[BenchmarkPlan]:
        settings, encoders = self.settings, self._encoders()
        further = users_systems(settings, "topics", "topicmath")
        found = [
            search.plan(settings, encoders, self.corpus),
            topics.plan(settings, encoders, users_encoders(settings), further),
        ]
        others = [
            headlines.plan(settings, encoders),
            *premises.plan(settings, encoders.get("mathbert"), self.entries),
            *retrieval.plan(settings),
        ]
        for plan in filter(None, others):
            found.append(with_systems(plan, users_systems(settings, plan.task, plan.dataset)))
        check_names(settings, plans := [plan for plan in found if plan])
        return plans

    def jobs(self) -> Iterator[Job]:
        if self.settings.sources.arxiv:
            yield from (*topics.dataset_jobs(self.settings, self.corpus), self._untrained())
        yield from headlines.dataset_jobs(self.settings)
        for plan in self.plans:
            yield from plan.jobs
            yield from (self._run(plan, it, name) for it in plan.groups for name in it.systems)
            yield self._score(plan)
        yield from retriever_jobs(self.settings, self.plans, self.corpus, self.entries)
        yield self._merge()

    def target(self, task: str) -> list[Path]:
        """The scores of a task, and what the report shows beside them."""
        plans = [plan for plan in self.plans if plan.task == task]
        return [plan.folder / _RESULTS["scores"] for plan in plans]

    @property
    def statistics(self) -> dict[str, list[Path]]:
        found: dict[str, list[Path]] = defaultdict(list)
        for plan in self.plans:
            unscored = [path for key, path in plan.extras.items() if key == "unscored"]
            found[plan.task] += [
                plan.folder / "statistics.json",
                plan.folder / _FAILURES,
                *unscored,
            ]
        if self.settings.retriever.scored:
            found["retrieval"].append(self.settings.results / "retriever/statistics.json")
        return dict(found)

    def extras(self, key: str) -> list[Path]:
        made = [plan.extras for plan in self.plans] + [
            j.outputs for p in self.plans for j in p.jobs
        ]
        return [path for files in made if isinstance(path := files.get(key), Path)]

    def failures(self) -> list[str]:
        """A sentence for each of the user's systems that failed when it was last run."""
        found = []
        for plan in self.plans:
            path, names = plan.folder / _FAILURES, scored(self.settings, plan, plan.groups[0])
            for causes in Statistics.read(path).groups.values() if path.is_file() else ():
                current = (cause for cause in causes if cause.partition(":")[0] in names)
                found += [
                    f"on {plan.dataset}, the system {it.replace(':', ' failed:', 1)}"
                    for it in current
                ]
        return found

    def _untrained(self) -> Job:
        folder, pretrain = self.settings.results / "pretrain", self.settings.pretrain
        return Job(
            "encode:leave_untrained",
            {"start": folder / "start"},
            folders={"model": folder / "untrained"},
            arguments={"input_format": pretrain.recipe("full", 0).reading},
            resources={"mem_mb": rising(4000)},
        )

    def _encoders(self) -> dict[str, Path]:
        """Weights before their export, so that a new model card reruns no task."""
        if not self.settings.sources.arxiv:
            return {}
        folder = self.settings.results / "pretrain"
        names = {v: "mathbert" if v == "full" else f"mathbert-{v}" for v in variants(self.settings)}
        controls = {"bert": folder / "base", "untrained": folder / "untrained"}
        trained = {names[v]: folder / v / "trained" for v in names}
        return controls | trained | snapshots(self.settings)

    def _run(self, plan: BenchmarkPlan, group: Group, name: str) -> Job:
        system, layout = group.systems[name], group.layout
        params = {**plan.params, **group.protocol, **system.protocol}
        dataset: dict[str, Any] = {
            key: plan.inputs[key] for key in plan.inputs if key not in params
        }
        if system.runs:
            dataset["runs"] = {other: layout.predictions_of(other) for other in system.runs}
        keys = [key for key in layout.exports if system.exports is None or key in system.exports]
        seed = {"seed": self.settings.seed} if system.is_users and system.uses else {}
        gpu = one_gpu(self.settings.compute) if system.neural else {}
        return Job(
            "evaluate:run_system",
            rule="run_neural_system" if system.neural else "run_system",
            label=str(layout.predictions_of(name).relative_to(self.settings.results))[:-8],
            inputs={
                "dataset": dataset,
                "given": system.inputs,
                "members": {param: _folder(group, it) for param, it in system.members.items()},
                "files": system.predictions,
            },
            outputs={
                "predictions": layout.predictions_of(name),
                "exports": {key: filled(layout.exports[key], name) for key in keys},
            },
            folders={"folder": _folder(group, name)},
            arguments={
                "name": name,
                "guarded": system.is_users,
                "benchmark": {"uses": plan.uses, "params": params},
                "system": {"uses": system.uses, "params": system.params, **seed},
            },
            code=[plan.uses.partition(":")[0], *_modules(group, name), *system.code],
            watched=system.watched,
            resources={**gpu, "mem_mb": rising(6000), "runtime": rising(360)},
        )

    def _score(self, plan: BenchmarkPlan) -> Job:
        predictions, pairs = defaultdict(list), []
        for group in plan.groups:
            for name in scored(self.settings, plan, group):
                predictions[name].append(group.layout.predictions_of(name))
                pairs += [(name, baseline) for baseline in group.systems[name].baselines]
        return Job(
            "evaluate:score_systems",
            label=f"{plan.task}/{plan.dataset}",
            inputs={"dataset": plan.inputs, "predictions": dict(predictions)},
            outputs={key: plan.folder / _RESULTS[key] for key in _RESULTS}
            | {"extras": plan.extras, "failures": plan.folder / _FAILURES},
            arguments={
                "benchmark": {"uses": plan.uses, "params": plan.params},
                "names": (plan.task, plan.dataset),
                "pairs": pairs,
            },
            code=[plan.uses.partition(":")[0]],
            resources={"mem_mb": rising(3000)},
        )

    def _merge(self) -> Job:
        out = self.settings.results
        parts = {key: [plan.folder / name for plan in self.plans] for key, name in _RESULTS.items()}
        parts["scores"][:0] = [out / "pretrain" / v / "scores.tsv" for v in variants(self.settings)]
        outputs = {key: out / name for key, name in (_RESULTS | {"scores": "metrics.tsv"}).items()}
        outputs["record"] = out / "settings.json"
        settings = {
            "settings": self.settings.model_dump(mode="json", exclude={"compute", "report"})
        }
        return Job("evaluate:merge_metrics", {"parts": parts}, outputs, arguments=settings)


def _folder(group: Group, name: str) -> Path:
    return group.systems[name].folder or filled(group.layout.folder, name)


def _modules(group: Group, name: str) -> Iterator[str]:
    """A system loads the modules of its members by name, which no import shows."""
    system = group.systems[name]
    if system.uses.startswith("mathmill.") and ".py:" not in system.uses:
        yield system.uses.partition(":")[0]
    for member in system.members.values():
        yield from _modules(group, member)
