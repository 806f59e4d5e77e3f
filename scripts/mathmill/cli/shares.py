"""Shares of papers to hold out that leave no split empty, even among a few papers."""

from collections.abc import Collection, Iterator
from pathlib import Path

from mathmill.arxiv.extraction import extract
from mathmill.arxiv.splits import SPLITS, split_of
from mathmill.config.corpus import Shares
from mathmill.config.loading import load_settings
from mathmill.files.statistics import Statistics
from mathmill.jobs.shards import Shard, plan_corpus

USUAL = Shares(validation=0.1, test=0.1)
_STEPS = [percent / 100 for percent in range(10, 90)]


def shares_for(sources: list[str]) -> Shares | None:
    """A large collection shows within its first few papers that the usual shares will do."""
    papers: set[str] = set()
    for paper in _papers_with_formulas(sources):
        if paper not in papers and _fill(USUAL, papers := papers | {paper}):
            return USUAL
    return least_shares(papers)


def least_shares(papers: Collection[str]) -> Shares | None:
    """None if there are too few papers, or their hashes lie too close together."""
    least = {}
    for split in ("validation", "test"):
        alone = (Shares(**{"validation": 0, "test": 0, split: share}) for share in _STEPS)
        enough = (it for it in alone if any(split_of(paper, it) == split for paper in papers))
        least[split] = getattr(next(enough, None), split, 1)
    if sum(least.values()) < 1 and _fill(shares := Shares(**least), papers):
        return shares
    return None


def _fill(shares: Shares, papers: Collection[str]) -> bool:
    return {split_of(paper, shares) for paper in papers} == set(SPLITS)


def _papers_with_formulas(sources: list[str]) -> Iterator[str]:
    settings = load_settings({"preset": "blank", "sources": {"arxiv": sources}})
    for shard in plan_corpus(settings.sources, settings.corpus.retrieval).shards.values():
        for path in [*shard.files, *shard.folders] if isinstance(shard, Shard) else []:
            yield from (it.paper for it in extract(Path(path), settings.extraction, Statistics()))
