"""The work that planning has found, and why it is needed."""

import signal
import sys
import threading
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

from mathmill.jobs import store
from mathmill.jobs.digest import edited
from mathmill.jobs.fetching import spending
from mathmill.jobs.job import Job
from mathmill.jobs.plan import Plan, Verdict
from mathmill.jobs.preflight import check_packages

_LISTED = 2
_NEW_SETTINGS, _NEW_INPUT = "changed settings", "changed input"
_START_SECONDS = 1  # which a record leaves out


@dataclass(frozen=True)
class Step:
    rule: str
    stamp: Path
    log: Path
    reasons: list[str]
    found: bool  # in the store, so that it is only linked
    job: Job
    seconds: float | None  # that it took last time, if it has the same settings and data


@dataclass
class Agenda:
    """`mathmill run` shows this in place of Snakemake's output."""

    steps: list[Step] = field(default_factory=list)
    results: set[Path] = field(default_factory=set)  # all that the targets need
    upgrades: dict[str, str] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)  # failures that stopped nothing else
    started: threading.Event = field(default_factory=threading.Event)
    stopping: bool = False
    _on_new_data: set[Job] = field(default_factory=set)

    @property
    def jobs(self) -> list[Job]:
        """Those that will really run."""
        return [step.job for step in self.steps if not step.found]

    def begin(self) -> None:
        check_packages(self.jobs)
        for sentence in spending(self.jobs):
            print(sentence, file=sys.stderr)
        # An earlier attempt's account of its failure must not pass for this run's.
        for step in self.steps:
            step.stamp.with_suffix(".log").unlink(missing_ok=True)
        self._defer_termination()
        self.started.set()

    def _defer_termination(self) -> None:
        """Snakemake's handler takes a lock that the interrupted thread may hold, and then hangs."""
        theirs: Any = signal.getsignal(signal.SIGTERM)

        def stop(*arguments: Any) -> None:
            self.stopping = True
            threading.Thread(target=theirs, args=arguments, daemon=True).start()

        if callable(theirs) and threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGTERM, stop)

    def note(self, plan: Plan, job: Job, verdict: Verdict) -> None:
        self.results.update(job.writes)
        if not verdict.stamp.exists():
            found = verdict.links is not None
            reasons = [] if found else list(_causes(plan, job)) or [_occasion(plan, job)]
            seconds = None if found else self._last_time(plan, job, reasons)
            step = Step(job.rule_name, verdict.stamp, plan.log(job), reasons, found, job, seconds)
            self.steps.append(step)
        if verdict.entry and not plan.environment:  # a conda environment has its own packages
            for name, was in store.read_record(verdict.entry)["packages"].items():
                if name not in self.upgrades and (now := _version(name)) not in (was, None):
                    self.upgrades[name] = f"{name} {was} (now {now})"
                    print(upgrade_notice([self.upgrades[name]]), file=sys.stderr)

    def _last_time(self, plan: Plan, job: Job, reasons: list[str]) -> float | None:
        """Other data may be of any size, for this job and for all that follow it."""
        record, why = _last_record(plan, job), " ".join(reasons)
        if not record or _NEW_INPUT in why or self._on_new_data & set(plan.making(job.reads)):
            self._on_new_data.add(job)
            return None
        return None if _NEW_SETTINGS in why else record["seconds"] + _START_SECONDS


AGENDA = Agenda()


def upgrade_notice(packages: Iterable[str]) -> str:
    advice = "To make them again, add -F, or -R and a rule's name."
    return f"Some results were made with {', '.join(packages)}. {advice}"


def _last_record(plan: Plan, job: Job) -> dict[str, Any]:
    last = plan.last(job).entry
    return store.read_record(Path(last)) if last else {}


def _causes(plan: Plan, job: Job) -> Iterator[str]:
    """Only the job's own: not that one before it will run."""
    last, order = plan.last(job).entry, plan.order(job)
    if not (last and (record := _last_record(plan, job))):
        return
    if record["code"] != order.code:
        yield f"changed code ({_some(edited(record['modules'])) or 'other modules'})"
    if new := set(_flat(order.arguments)) - set(_flat(record["settings"])):
        yield f"{_NEW_SETTINGS} (now {_some(new)})"
    was = {store.tail(path): checksum for path, checksum in record["inputs"].items()}
    sources = [str(path) for path in job.reads if not plan.making(path)]
    new = {path for path in sources if was.get(store.tail(path)) != store.checksum_if_any(path)}
    if new := new | set(store.edited_nearby(record)):
        yield f"{_NEW_INPUT} ({_some(new)})"
    if damaged := store.damaged_files(Path(last)):
        yield f"damaged result ({_some(map(str, damaged))})"
    if record["try_again"]:
        yield "it is tried again"


def _occasion(plan: Plan, job: Job) -> str:
    if plan.forced(job):
        return "forced"
    if not plan.last(job).path.exists():
        return "not made yet"
    return "if its inputs change" if plan.input_links(job) is None else "its inputs have changed"


@cache
def _version(package: str) -> str | None:
    found = (each.version for each in metadata.distributions(name=package))
    return sys.version.split()[0] if package == "python" else next(found, None)


def _flat(value: Any, key: str = "") -> Iterator[str]:
    if isinstance(value, dict):
        for name, item in value.items():
            yield from _flat(item, f"{key}.{name}".lstrip("."))
    else:
        yield f"{key.partition('.')[2] or key}={value}"


def _some(items: Iterable[str]) -> str:
    names = sorted(name if len(name) < 120 else f"{name[:100]}…" for name in items)
    more = f" and {len(names) - _LISTED:,} more" if len(names) > _LISTED else ""
    return ", ".join(names[:_LISTED]) + more
