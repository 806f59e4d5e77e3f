"""Joining the engine's own score with the cosine, and one ranking with another."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

# The vectors' share of the score for a formula: see docs/search-ranking.md.
FORMULA_WEIGHT = 0.2
# A text whose terms weigh this much, about 25 rare words, gives the vectors half of the score.
_BALANCED = 120
# The best text matches a smaller share of a longer query, so shares are set against the best one.
# This keeps a poor best match poor.
_DAMPING = 0.15
# The constant of Cormack, Clarke and Büttcher (2009).
_RANK_OFFSET = 60


def text_weight(terms_weight: float) -> float:
    """A few words seldom occur in what they ask for. A long text has many terms to match, and one
    vector says less about it."""
    return _BALANCED / (_BALANCED + terms_weight)


def fuse(own: np.ndarray, cosine: np.ndarray, weight: float = FORMULA_WEIGHT) -> np.ndarray:
    """The score of `mathmill`, from 0 to 1."""
    return (1 - weight) * np.asarray(own) + weight * np.clip(cosine, 0, 1)


def against_best(shares: np.ndarray) -> np.ndarray:
    return shares / (shares.max(initial=0) + _DAMPING)


def fuse_ranks(rankings: Iterable[Sequence[str]]) -> list[str]:
    """Reciprocal-rank fusion. Of two hits with equal votes, the one met first comes first."""
    votes: defaultdict[str, float] = defaultdict(float)
    for hits in rankings:
        for rank, hit in enumerate(hits, 1):
            votes[hit] += 1 / (_RANK_OFFSET + rank)
    return sorted(votes, key=votes.__getitem__, reverse=True)
