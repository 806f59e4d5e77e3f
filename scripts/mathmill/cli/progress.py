"""What `mathmill run` says in place of Snakemake: the plan, the progress and the failures."""

import re
import shutil
import threading
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from mathmill.cli.timeleft import Timing, on_the_sample, reported, time_left
from mathmill.jobs.changes import AGENDA, Step
from mathmill.jobs.fetching import spending

NOTHING = "Nothing to be done: every result is up to date."
_STOPPING = "Stopping when the running jobs have ended. Ctrl-C stops them at once."
_REPORTS = 5  # in a file or a pipe, one for each such share of the jobs
_PATIENCE_SECONDS = 120.0  # and one after this long a silence, which doubles each time
_LINES_SHOWN = 12
_ERROR = re.compile(r"Error|Exception|: error: ")


def plan_table(steps: Sequence[Step]) -> Iterator[str]:
    rules = defaultdict(list)
    for step in steps:
        rules["reuse_result" if step.found else step.rule].append(step)
    width = max(map(len, rules))
    yield f"{'rule':<{width}}  jobs  why"
    for rule, own in rules.items():
        reasons = list(dict.fromkeys(reason for step in own for reason in step.reasons))
        why = "; ".join(reasons[:3]) or "made before, and only linked"
        yield f"{rule:<{width}}  {len(own):>4}  {why}"
    yield from spending(step.job for step in steps if not step.found)


@dataclass(kw_only=True)
class _Followed(Timing):
    step: Step
    running: bool = False
    failed: bool = False
    said: str = ""  # the last line of its log

    def look(self, seconds: float) -> None:
        """`seconds` have passed since the last look."""
        self.done = self.done or self.step.stamp.exists()
        report = None if self.done else _report(self.step)
        self.running, self.failed = report == [], bool(report)
        log = _lines(self.step.log) if self.running else []
        self.said, self.reported = "".join(log[-1:]), reported(log)
        self.worked += seconds * self.running


class Progress(threading.Thread):
    """Jobs are followed by their files, which shows those on a cluster too."""

    def __init__(self, screen: TextIO, is_sample: bool) -> None:
        super().__init__(daemon=True)
        self._screen, self._is_sample, self._ended = screen, is_sample, threading.Event()
        self._share, self._patience, self._announced = 0, _PATIENCE_SECONDS, False

    def run(self) -> None:
        AGENDA.started.wait()
        for line in [_opening(AGENDA.steps), *spending(AGENDA.jobs)] if AGENDA.steps else []:
            print(line, file=self._screen, flush=True)
        jobs = [
            _Followed(on_the_sample(step.job) if self._is_sample else step.seconds, step=step)
            for step in AGENDA.steps
            if not step.found
        ]
        start = last = time.monotonic()
        while not self._ended.wait(1):
            last, before = time.monotonic(), last
            for job in jobs:
                job.look(last - before)
            if not all(job.done for job in jobs):
                self._show(jobs, last - start)

    def end(self) -> None:
        self._ended.set()
        if AGENDA.started.is_set():
            self.join()
            print(self._blank, end="", file=self._screen, flush=True)

    @property
    def _blank(self) -> str:
        return "\r\033[K" * self._screen.isatty()

    def _show(self, jobs: Sequence[_Followed], elapsed: float) -> None:
        if AGENDA.stopping and not self._announced:
            print(self._blank + _STOPPING, file=self._screen, flush=True)
            self._announced = True
        share = _REPORTS * sum(job.done for job in jobs) // len(jobs)
        if self._screen.isatty():
            line = _status(jobs, elapsed)[: shutil.get_terminal_size().columns - 1]
            print(self._blank + line, end="", file=self._screen, flush=True)
        elif share > self._share or elapsed > self._patience:
            print(_status(jobs, elapsed), file=self._screen, flush=True)
            self._share, self._patience = share, max(self._patience, 2 * elapsed)


def _opening(steps: Sequence[Step]) -> str:
    found = sum(step.found for step in steps)
    linked = f" Results that were made before, and are only linked: {found}." if found else ""
    return f"Jobs to run: {len(steps) - found}.{linked}"


def _status(jobs: Sequence[_Followed], elapsed: float) -> str:
    running = [job for job in jobs if job.running]
    for job in running:
        if job.step.job.script.startswith("fetch:") and "throttled;" in job.said:
            return job.said  # alone, so that a narrow terminal shows the countdown
    parts = [f"{sum(job.done for job in jobs)} of {len(jobs)} jobs done in {duration(elapsed)}"]
    if failed := sum(job.failed for job in jobs):
        parts.append(f"{failed} failed")
    elif not AGENDA.stopping and (left := time_left(jobs, elapsed) or 0) >= 1:
        parts.append(f"about {duration(left)} left")
    longest = sorted(running, key=lambda job: (job.reported or 0, job.worked))[-1:]
    return "; ".join([", ".join(parts), *map(_doing, longest)])[:200]


def _doing(job: _Followed) -> str:
    if job.reported:
        return f"{job.step.rule} has {duration(job.reported)} left"
    return ": ".join(filter(None, [job.step.rule, job.said]))


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 90 * 60 else f"{seconds / 3600:.1f} h"


def failures(output: Path) -> list[str]:
    """The first failed job's own account and a line for the others, or else Snakemake's."""
    waiting = [step for step in AGENDA.steps if not step.stamp.exists()]
    if reports := list(filter(None, map(_report, waiting))):
        return [*reports[0], *(lines[-1] for lines in reports[1:4])]
    if AGENDA.stopping and all(_report(step) is None for step in waiting):
        return ["The run was stopped. The same command carries on."]
    lines = [line for line in _lines(output) if not line.startswith('  File "')]
    first = next((n for n, line in enumerate(lines) if _ERROR.search(line)), -3)
    if lines and lines[first:][0].startswith("WorkflowError in file"):  # raised by planning
        return lines[first + 1 :]
    if cut_short := [step for step in waiting if _report(step) == []]:
        told = [f"{step.rule} was stopped. Its log is {step.log}" for step in cut_short[:3]]
        told += re.findall(r"message: (Slurm job .*)", "\n".join(lines))[-3:]
    else:
        told = [line[:300] for line in lines[first:][:_LINES_SHOWN]]
    return [*told, f"Snakemake's whole output is in {output}"]


def _report(step: Step) -> list[str] | None:
    """None before the job starts, and empty unless it fails."""
    file = step.stamp.with_suffix(".log")
    return _lines(file) if AGENDA.started.is_set() and file.exists() else None


def _lines(file: Path) -> list[str]:
    with suppress(OSError), file.open("rb") as stream:
        stream.seek(max(file.stat().st_size - 50_000, 0))
        text = stream.read().decode(errors="replace")
        return [line for line in text.splitlines() if line.strip()]
    return []
