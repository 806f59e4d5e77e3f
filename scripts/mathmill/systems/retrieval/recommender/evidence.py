"""What the texts and the training graph say about one query, and the shortlist that follows.

The core is kernel ridge regression from a statement to its premises. It is solved for each query
over its nearest training statements, so memory is linear in the size of the dataset.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.linalg.lapack import sposv

from mathmill.search.ranking import top
from mathmill.systems.retrieval.recommender.citations import Citations
from mathmill.systems.retrieval.recommender.encoding import Encoding
from mathmill.systems.retrieval.recommender.recurrence import Recurrence
from mathmill.systems.retrieval.recommender.terms import Terms
from mathmill.systems.retrieval.recommender.views import MIX

NEIGHBOURS = 150
SHORTLIST = 160
LIKELY = 20


def regress(kernel: np.ndarray, query: np.ndarray, power: int, penalty: float) -> np.ndarray:
    """For each of some statements, its share in explaining the query, given their similarities."""
    kernel = kernel**power
    kernel[np.diag_indices_from(kernel)] += penalty
    return sposv(kernel, query**power)[1]


@dataclass(frozen=True)
class Evidence:
    """Arrays run over every statement, unless their description says otherwise."""

    terms: Terms
    encoding: Encoding
    graph: Citations  # without the query
    recurrence: Recurrence  # without the query
    query: sparse.csr_array
    vector: np.ndarray  # the encoder's, or zeros
    row: int | None  # where the query is one of the statements
    candidates: np.ndarray  # without the query

    @cached_property
    def view_similarities(self) -> np.ndarray:
        return self.without_query(self.terms.similarities(self.query))

    @cached_property
    def similarity(self) -> np.ndarray:
        return MIX @ self.view_similarities

    @cached_property
    def neighbours(self) -> np.ndarray:
        """The rows of the nearest statements that have premises."""
        return self.graph.nearest_citers(self.similarity, NEIGHBOURS)

    @cached_property
    def neighbour_vectors(self) -> sparse.csr_array:
        return self.terms.vectors[self.neighbours]

    @cached_property
    def _kernels(self) -> np.ndarray:
        return self.terms.kernels(self.neighbour_vectors)

    def ridge_weights(self, mix: np.ndarray, power: int, penalty: float) -> np.ndarray:
        """For each neighbour, its share in explaining the query under one kernel."""
        query = mix @ self.view_similarities[:, self.neighbours]
        return regress(np.tensordot(mix, self._kernels, 1), query, power, penalty)

    def spread(self, weights: np.ndarray) -> np.ndarray:
        """The first neighbours' values as an array over every statement."""
        values = np.zeros(self.graph.size)
        values[self.neighbours[: len(weights)]] = weights[: len(self.neighbours)]
        return values

    def votes(self, weights: np.ndarray) -> np.ndarray:
        """Each neighbour gives its weight to each of its premises."""
        return self.graph.to_premises(self.spread(weights))

    @cached_property
    def weights(self) -> np.ndarray:
        return self.ridge_weights(MIX, 1, 0.8)

    @cached_property
    def ridge(self) -> np.ndarray:
        return self.votes(self.weights)

    @cached_property
    def likely(self) -> np.ndarray:
        """A distribution over the premises that the regression favours."""
        rows, shares = top(self.ridge, LIKELY), np.zeros(self.graph.size, np.float32)
        shares[rows] = self.ridge[rows].clip(0)
        return shares / max(shares.sum(), 1e-9)

    @cached_property
    def premises_of_likely(self) -> np.ndarray:
        return self.graph.to_premises(self.likely / np.maximum(self.graph.premise_counts, 1))

    @cached_property
    def cited_with_likely(self) -> np.ndarray:
        citers = self.graph.to_citers(self.likely / np.maximum(self.graph.times_cited, 1))
        return self.graph.to_premises(citers) - self.likely

    @cached_property
    def named(self) -> np.ndarray:
        """How much of each statement's name the query spells out."""
        return self.terms.name_shares(self.query)

    @cached_property
    def first_score(self) -> np.ndarray:
        graph = self.ridge + 0.1 * self.premises_of_likely + 0.05 * self.cited_with_likely
        text = 0.35 * self.similarity + 0.1 * self.named
        return graph + text + 0.006 * np.log1p(self.graph.times_cited)

    @cached_property
    def whitened(self) -> np.ndarray:
        """The query's whitened vector."""
        return self.encoding.whiten(self.vector) * self.vector.any()

    @cached_property
    def cosines(self) -> np.ndarray:
        return self.without_query(self.encoding.whitened @ self.whitened)

    @cached_property
    def encoded_neighbours(self) -> np.ndarray:
        return self.graph.nearest_citers(self.cosines, NEIGHBOURS)

    @cached_property
    def encoded_kernel(self) -> np.ndarray:
        vectors = self.encoding.whitened[self.encoded_neighbours]
        return vectors @ vectors.T

    @cached_property
    def encoded_weights(self) -> np.ndarray:
        return regress(self.encoded_kernel, self.cosines[self.encoded_neighbours], 2, 0.5)

    @cached_property
    def encoded_ridge(self) -> np.ndarray:
        return self.graph.votes(self.encoded_neighbours, self.encoded_weights)

    @cached_property
    def fused_score(self) -> np.ndarray:
        return self.first_score + 0.5 * self.encoded_ridge + 0.15 * self.cosines

    @cached_property
    def shortlist(self) -> np.ndarray:
        """The rows of the best candidates by terms and vectors, in the order of `first_score`."""
        rows = np.sort(self.candidates[top(self.fused_score[self.candidates], SHORTLIST)])
        return rows[top(self.first_score[rows], SHORTLIST)]

    @cached_property
    def shortlist_vectors(self) -> sparse.csr_array:
        return self.terms.vectors[self.shortlist]

    def without_query(self, similarities: np.ndarray) -> np.ndarray:
        """The query's likeness to itself is no evidence."""
        if self.row is not None:
            similarities[..., self.row] = 0
        return similarities
