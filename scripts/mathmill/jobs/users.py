"""What the `systems` setting does to a benchmark's plan: it adds systems, and limits any."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from mathmill.config.experiment import SystemSettings
from mathmill.config.settings import Settings, is_built_in
from mathmill.errors import InputError
from mathmill.jobs.plans import BenchmarkPlan, Group, SystemPlan
from mathmill.jobs.sources import local
from mathmill.jobs.watching import dependencies

_RANKING = ("retrieval", "search", "premises")


def users_systems(settings: Settings, task: str, dataset: str) -> dict[str, SystemPlan]:
    """Those that run on one benchmark. A `retrieval` system runs wherever documents are ranked."""
    plans = {}
    for name, own in settings.systems.items():
        if own.task == task or (own.task == "retrieval" and task in _RANKING):
            keys = (key.partition("/") for key in own.predictions)
            files = {
                split: own.predictions[f"{at}/{split}"] for at, _, split in keys if at == dataset
            }
            if own.uses and (own.benchmarks is None or dataset in own.benchmarks):
                plans[name] = _class_plan(own, own.uses)
            elif files:
                paths = {split: Path(local(source)) for split, source in files.items()}
                plans[name] = SystemPlan(predictions=paths, exports=list(paths), is_users=True)
    return {name: replace(plan, baselines=["mathmill"]) for name, plan in plans.items()}


def with_systems(plan: BenchmarkPlan, added: Mapping[str, SystemPlan]) -> BenchmarkPlan:
    first, *rest = plan.groups
    for name, system in added.items():
        where = f"{plan.task} benchmark {plan.dataset}"
        if name in first.systems:
            raise InputError(f"systems.{name}: the {where} has a system of that name already")
        if unknown := set(system.runs) - {*first.systems, *added} | set(system.runs) & {name}:
            raise InputError(
                f"systems.{name}.built_on: the {where} has no other system {min(unknown)}; "
                "limit this one with `benchmarks`"
            )
        splits = list(first.layout.exports)
        if splits and (unknown := set(system.predictions) - set(splits)):
            known = ", ".join(splits)
            raise InputError(
                f"systems.{name}: {plan.dataset} has no split {min(unknown)}, only {known}"
            )
    return replace(plan, groups=[replace(first, systems={**first.systems, **added}), *rest])


def scored(settings: Settings, plan: BenchmarkPlan, group: Group) -> list[str]:
    """A system that is switched off still runs if another is built on it."""
    given = settings.systems
    # An encoder's limits hold for its pairwise system too.
    stems = {name: re.sub(r"-pairwise$", "", name) for name in group.systems}
    stems = {name: stem for name, stem in stems.items() if stem in settings.encoders}
    limits = (
        (name, given.get(name) or given.get(stems.get(name, "")) or SystemSettings())
        for name in group.systems
    )
    return [
        name
        for name, own in limits
        if own.enabled and (own.benchmarks is None or plan.dataset in own.benchmarks)
    ]


def check_names(settings: Settings, plans: Sequence[BenchmarkPlan]) -> None:
    """A misspelt name must not pass in silence."""
    datasets = [plan.dataset for plan in plans]
    if repeated := [name for name in datasets if datasets.count(name) > 1]:
        raise InputError(f"benchmarks.{repeated[0]}: a built-in benchmark has that name")
    if not (plans or settings.sources.arxiv):
        raise InputError(
            "this run has nothing to do: name papers in sources.arxiv, or `benchmarks`"
        )
    systems = {name for plan in plans for group in plan.groups for name in group.systems}
    for name, own in settings.systems.items():
        named = [*(own.benchmarks or ()), *(key.partition("/")[0] for key in own.predictions)]
        if unknown := [it for it in named if it not in datasets and own.enabled]:
            known = ", ".join(datasets)
            raise InputError(
                f"systems.{name}: {unknown[0]} is not one of this run's benchmarks ({known})"
            )
        if name not in systems and own.is_users and own.enabled:
            raise InputError(f"systems.{name}: this run has no {own.task} benchmark for it")
        if name not in systems and not (
            own.is_users or is_built_in(name) or name in settings.encoders
        ):
            known = ", ".join(sorted(systems))
            raise InputError(
                f"systems.{name}: it needs `uses` or `predictions`, or one of the names {known}"
            )


def _class_plan(own: SystemSettings, uses: str) -> SystemPlan:
    watched, code = dependencies(uses, own.params)
    plan = SystemPlan(uses, own.params, runs=own.built_on, neural=own.gpu)
    return replace(plan, watched=watched, code=code, is_users=True)
