"""The training graph, as the few sums over its edges that the features need."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from mathmill.benchmarks.premises.dataset import Dataset
from mathmill.search.ranking import top


@dataclass(frozen=True)
class Citations:
    """Edge `i` says that `citers[i]` cites `premises[i]`. Values are given for every statement."""

    size: int
    citers: np.ndarray
    premises: np.ndarray

    @classmethod
    def of(cls, training: Dataset) -> Self:
        citers = np.repeat(np.arange(len(training)), [len(p) for p in training.premises])
        return cls(len(training), citers, np.concatenate(training.premises))

    def without(self, row: int | None) -> Self:
        """The graph as it would be if that statement were new: no edge leaves or enters it."""
        kept = (self.citers != row) & (self.premises != row) if row is not None else slice(None)
        return type(self)(self.size, self.citers[kept], self.premises[kept])

    @cached_property
    def times_cited(self) -> np.ndarray:
        return np.bincount(self.premises, minlength=self.size)

    @cached_property
    def premise_counts(self) -> np.ndarray:
        return np.bincount(self.citers, minlength=self.size)

    def to_premises(self, values: np.ndarray) -> np.ndarray:
        """For each statement, the sum of the values of those that cite it."""
        return np.bincount(self.premises, values[self.citers], self.size)

    def votes(self, rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """Each of those statements gives its weight to each of its premises."""
        return self.to_premises(np.bincount(rows, weights, self.size))

    def nearest_citers(self, similarity: np.ndarray, count: int) -> np.ndarray:
        """The most similar statements that have premises, or any one if none has."""
        citing = self.premise_counts > 0
        return top(similarity + 3 * citing, int(np.clip(citing.sum(), 1, count)))

    def to_citers(self, values: np.ndarray) -> np.ndarray:
        """For each statement, the sum of the values of its premises."""
        return np.bincount(self.citers, values[self.premises], self.size)

    def best_citer(self, values: np.ndarray) -> np.ndarray:
        best = np.zeros(self.size, values.dtype)
        np.maximum.at(best, self.premises, values[self.citers])
        return best

    def mean_citer(self, values: np.ndarray) -> np.ndarray:
        return self.to_premises(values) / np.maximum(self.times_cited, 1)
