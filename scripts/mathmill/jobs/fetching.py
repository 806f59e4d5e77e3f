"""The jobs that need a network, and the money that some of them spend."""

import math
from collections.abc import Iterable, Iterator
from pathlib import Path

from mathmill.arxiv.manifest import BulkMonth
from mathmill.jobs.job import Job, Paths
from mathmill.jobs.plan import Plan

DOLLARS_PER_GB = 0.09  # AWS's price for what leaves us-east-1
# Gigabytes and papers in a month of arXiv's bucket, by its manifest of November 2024.
_MONTHS = {
    1991: (0.003, 50),
    1993: (0.02, 560),
    1998: (0.17, 2000),
    2007: (1.0, 4600),
    2010: (3.4, 5800),
    2012: (5.5, 7000),
    2017: (14, 10_300),
    2019: (22, 13_000),
    2020: (37, 14_900),
    2021: (50, 15_100),
    2024: (88, 20_300),
}


def fetched_for(plan: Plan, paths: Paths) -> list[Path]:
    """What must be downloaded, directly or not, in order to make `paths`."""
    needed = plan.making(paths)
    seen = set(needed)
    for job in needed:  # it grows as we go
        new = [maker for maker in plan.making(job.reads) if maker not in seen]
        needed += new
        seen.update(new)
    return [job.writes[0] for job in needed if job.script.startswith("fetch:")]


def month_size(order: BulkMonth) -> tuple[float, float]:
    """Bytes and papers. Without a manifest, they grow steadily between the years that we know."""
    year = int(order.month[:4])
    before = max(known for known in list(_MONTHS)[:-1] if known <= year)
    after = min(known for known in _MONTHS if known > before)
    share = (year - before) / (after - before)
    pairs = zip(_MONTHS[before], _MONTHS[after], strict=True)
    gigabytes, papers = (first * (last / first) ** share for first, last in pairs)
    size = gigabytes * 1e9 if order.tars is None else sum(tar.size for tar in order.tars)
    return size, papers * size / (gigabytes * 1e9)


def spending(jobs: Iterable[Job]) -> Iterator[str]:
    """A sentence for each way in which `jobs` cost money."""
    arguments = [job.arguments for job in jobs if job.script.startswith("fetch:")]
    if months := [given["order"] for given in arguments if "order" in given]:
        gigabytes = sum(month_size(order)[0] for order in months) / 1e9
        dollars = math.ceil(gigabytes * DOLLARS_PER_GB)
        yield (
            f"This run spends money: about ${dollars:,} for {gigabytes:,.0f} GB from "
            f"{months[0].folder}, at AWS's ${DOLLARS_PER_GB} a GB."
        )
    if urls := [given["url"] for given in arguments if given.get("url", "").startswith("s3://")]:
        more = f" and {len(urls) - 1} more" if urls[1:] else ""
        yield f"This run may spend money: ${DOLLARS_PER_GB} a GB for {urls[0]}{more}."
