"""The ranker's main questions, asked of an encoder's vectors. Each function yields columns."""

import numpy as np

from mathmill.search.ranking import top
from mathmill.systems.retrieval.recommender.evidence import LIKELY, Evidence, regress
from mathmill.systems.retrieval.recommender.features import Columns, soft

_RANKED = 500


def _neighbours(
    found: Evidence, vectors: np.ndarray, query: np.ndarray, cosines: np.ndarray
) -> Columns:
    rows, likely = found.shortlist, np.flatnonzero(found.likely)
    yield cosines[rows]
    yield found.graph.best_citer(cosines)[rows]
    yield found.graph.mean_citer(cosines)[rows]
    yield found.graph.times_cited[rows] == 0
    yield vectors[rows] @ (query - found.weights @ vectors[found.neighbours])
    yield vectors[rows] @ (found.likely[likely] @ vectors[likely])
    yield found.similarity[rows]


def _regression(found: Evidence) -> Columns:
    """The verdict of the statements that are nearest by vector, whatever their terms."""
    rows, near, vectors = found.shortlist, found.encoded_neighbours, found.encoding.whitened
    cosines, likely = found.cosines, top(found.encoded_ridge, LIKELY)
    yield cosines[rows] - cosines.max()
    yield np.log1p(np.searchsorted(-cosines[top(cosines, _RANKED)], -cosines[rows]))
    yield soft(found.encoded_ridge[rows])
    yield soft(found.graph.votes(near, regress(found.encoded_kernel, cosines[near], 1, 1))[rows])
    yield vectors[rows] @ (found.whitened - found.encoded_weights @ vectors[near])
    shares = found.encoded_ridge[likely].clip(0)
    yield vectors[rows] @ (shares @ vectors[likely]) / max(shares.sum(), 1e-6)


def encoder_features(found: Evidence) -> np.ndarray:
    """New columns go last: a saved network reads as many as it was trained on."""
    vectors = found.encoding.vectors
    columns = [
        *_neighbours(found, vectors, found.vector, found.without_query(vectors @ found.vector)),
        *_neighbours(found, found.encoding.whitened, found.whitened, found.cosines),
        *_regression(found),
    ]
    return np.stack(columns, 1, dtype=np.float32)
