"""How often a term of a statement recurs in its premises, and the other way round.

Rarity alone cannot tell a subject, which premises share, from a turn of phrase, which they do not.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from mathmill.systems.retrieval.recommender.citations import Citations

# A term's own counts outweigh the prior from this many edges on.
_PRIOR_EDGES = 4
_AT_ONCE = 10_000


@dataclass(frozen=True)
class Recurrence:
    """Arrays run over the terms."""

    present: sparse.csr_array  # 1 for each term of each statement
    prior: np.ndarray
    counts: np.ndarray  # the edges that have it in the citer, in the premise, and in both
    edges: int

    @classmethod
    def of(cls, vectors: sparse.csr_array, graph: Citations) -> Self:
        ones = np.ones(vectors.nnz, np.float32)
        present = sparse.csr_array((ones, vectors.indices, vectors.indptr), shape=vectors.shape)
        prior = 0.15 + 0.5 * np.sqrt(present.sum(axis=0) / present.shape[0])
        counts = _counts(present, graph.citers, graph.premises)
        return cls(present, prior, counts, len(graph.citers))

    def without(self, graph: Citations, row: int | None) -> Self:
        """As if that statement of `graph` were new."""
        own = (graph.citers == row) | (graph.premises == row)
        counts = self.counts - _counts(self.present, graph.citers[own], graph.premises[own])
        return type(self)(self.present, self.prior, counts, self.edges - int(own.sum()))

    def in_premise(self, terms: np.ndarray) -> np.ndarray:
        """The chance that a premise has the term, given that the citer has."""
        citers, _, both = self.counts[:, terms]
        return (both + _PRIOR_EDGES * self.prior[terms]) / (citers + _PRIOR_EDGES)

    def log_odds(self, terms: np.ndarray) -> np.ndarray:
        """Robertson and Spärck Jones's weight: that chance against the chance in any premise."""
        given, usual = self.in_premise(terms), (self.counts[1, terms] + 1) / (self.edges + 2)
        return np.log(given / (1 - given) * (1 - usual) / usual).clip(0)

    @cached_property
    def in_citer(self) -> np.ndarray:
        """The chance that the citer has the term, given that its premise has."""
        _, premises, both = self.counts
        return (both + _PRIOR_EDGES * self.prior) / (premises + _PRIOR_EDGES)


def _counts(present: sparse.csr_array, citers: np.ndarray, premises: np.ndarray) -> np.ndarray:
    counts = np.zeros((3, present.shape[1]), np.float32)
    for start in range(0, len(citers), _AT_ONCE):
        first, second = (present[rows[start : start + _AT_ONCE]] for rows in (citers, premises))
        for total, terms in zip(counts, (first, second, first.multiply(second)), strict=True):
            np.add.at(total, terms.indices, np.float32(1))
    return counts
