"""How long a run still needs. Jobs differ a thousandfold, so an unknown one gives no estimate."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from mathmill.jobs.digest import module_checksums
from mathmill.jobs.job import Job

# Training's "0:08:12 left", or a progress bar's "[00:10<00:09,".
_CLOCK = re.compile(r"(?:(\d+) days?, )?(\d+(?::\d\d){1,2}) left$|<(\d+(?::\d\d){1,2}),")
_OVERDUE = 3  # at this many times its usual time, a job is not like the one that was recorded


@dataclass
class Timing:
    """What is known of one job's time, in seconds."""

    usual: float | None  # from its last result
    worked: float = 0
    done: bool = False
    reported: float | None = None  # the time left, as the job itself has last put it

    def left(self, slowness: float) -> float | None:
        if self.reported is not None:
            return self.reported
        if self.usual is None or self.worked > _OVERDUE * slowness * self.usual + 60:
            return None
        return max(slowness * self.usual - self.worked, 0)


def time_left(jobs: Sequence[Timing], elapsed: float) -> float | None:
    """Finished jobs show today's speed, and all that have started how many run at a time."""
    timed = [job for job in jobs if job.done and job.usual]
    usual = sum(job.usual or 0 for job in timed)
    slowness = sum(job.worked for job in timed) / usual if usual > 10 else 1
    waiting = [job.left(slowness) for job in jobs if not job.done]
    known = [seconds for seconds in waiting if seconds is not None]
    at_once = sum(job.worked for job in jobs) / elapsed
    if not (known and at_once) or len(known) < len(waiting):
        return None
    return max(sum(known) / at_once, *known)


def on_the_sample(job: Job) -> float:
    """So little data leaves a job little to do but load its libraries, of which torch is most."""
    modules = module_checksums(job.script, *job.code)
    return 8 if any(name.startswith("mathmill/model/") for name in modules) else 2


def reported(log: Sequence[str]) -> float | None:
    """A validation or a checkpoint may be logged after the last line that gives the time."""
    for line in reversed(log[-3:]):
        if found := _CLOCK.search(line):
            parts = reversed((found[2] or found[3]).split(":"))
            return int(found[1] or 0) * 86_400 + sum(int(n) * 60**i for i, n in enumerate(parts))
    return None
