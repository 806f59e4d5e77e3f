"""Whether an encoder has learnt the training queries so well that it would mislead the ranker."""

from collections.abc import Sequence

import numpy as np

from mathmill.benchmarks.premises.dataset import Dataset

_SAMPLE, _AT_ONCE = 1000, 50


def is_memorised(
    vectors: np.ndarray, data: Dataset, training: Sequence[int], held_out: Sequence[int]
) -> bool:
    """Whether cosines find the premises of training queries better, by two standard errors."""
    if min(len(training), len(held_out)) < 2:
        return False
    seen, new = (_reciprocal_ranks(vectors, data, rows[:_SAMPLE]) for rows in (training, held_out))
    error = np.sqrt(np.r_[seen, new].var() * (1 / len(seen) + 1 / len(new)))
    return bool(seen.mean() - new.mean() > 2 * error)


def _reciprocal_ranks(vectors: np.ndarray, data: Dataset, rows: Sequence[int]) -> np.ndarray:
    """Of each query's best premise. The query itself outranks it, so ranks start at 1."""
    found = []
    for start in range(0, len(rows), _AT_ONCE):
        part = list(rows[start : start + _AT_ONCE])
        for row, cosines in zip(part, vectors[part] @ vectors.T, strict=True):
            found.append(1 / max(1, np.sum(cosines > cosines[data.premises[row]].max())))
    return np.array(found)
