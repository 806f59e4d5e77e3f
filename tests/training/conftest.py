from itertools import count
from types import SimpleNamespace

import numpy as np
import pytest

from mathmill.config.layout import InputFormat, Objectives
from mathmill.model.layout import Context, FormulaIds
from mathmill.training.sampling import MaskedStream, Stored

WORDS = SimpleNamespace(cls=2, sep=3, mask=4, size=1000, special=np.arange(5))
PARENTS = np.array([-1, 0, 1, 1, 0])


class Rows(list):
    def take(self, rows):
        return [self[row] for row in rows]


@pytest.fixture(scope="session")
def stream():
    """Papers of the given sizes. Every token and word of row r has the id 10 + r."""

    def make(sizes, input_format=None, seed=0, subjects=None, **objectives):
        rows, ids = Rows(), count(10)
        for size in sizes:
            paper = range(len(rows), len(rows) + size)
            for _, own in zip(paper, ids, strict=False):
                formula = FormulaIds(np.full(10, own), np.full(10, -1), np.full(5, 9), PARENTS)
                rows.append(Stored(formula, Context(np.full(20, own), 10), paper))
        return MaskedStream(
            rows, WORDS, input_format or InputFormat(), Objectives(**objectives), seed, subjects
        )

    return make
