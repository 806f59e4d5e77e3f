"""`mathmill` on a collection with training queries: the recommender, fused with the engine."""

import logging
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np

from mathmill.benchmarks.data import JudgedRetrieval, Retrieval
from mathmill.config.premises import Ranker as Settings
from mathmill.evaluation.ranking import Judged, average_precision
from mathmill.search.ranking import top
from mathmill.systems.retrieval.engine import Search
from mathmill.systems.retrieval.ranker import DEPTH
from mathmill.systems.retrieval.recommender.system import Recommender

# The recommender's share of the fused score. A tie goes to the engine, which cannot overfit.
_SHARES = (0, 0.25, 0.5, 0.75, 1)
_CHOOSING_QUERIES, _RANK_OFFSET = 200, 10
log = logging.getLogger(__name__)


class LearntSearch(Search):
    """Few training queries teach little, so each part's share is chosen on held-out ones."""

    def __init__(
        self, vectors: Path | None = None, settings: Settings | None = None, seed: int = 0
    ) -> None:
        super().__init__(vectors)
        # Only the protocols of premise selection ask for documents that nothing cites.
        settings = (settings or Settings()).model_copy(update={"uncited_bonus": 0})
        self._recommender = Recommender(vectors=vectors, settings=settings, seed=seed)
        self._share: float = 0

    def index(self, data: Retrieval) -> None:
        super().index(data)
        self._recommender.prepare(data)

    def fit(self, training: JudgedRetrieval | None, validation: JudgedRetrieval | None) -> None:
        training, validation = _answered(training), _answered(validation)
        if not (training and validation):
            return
        count = min(_CHOOSING_QUERIES, (len(validation.queries) + 1) // 2)
        spared = list(islice(validation.queries, count))
        self._recommender.fit(training, validation, spared)
        self.prepare(training)
        scores = np.mean([self._precisions(validation, name) for name in spared], 0)
        self._share = _SHARES[int(scores.argmax())]
        by_share = dict(zip(_SHARES, scores.round(3).tolist(), strict=True))
        log.info("validation MAP by the recommender's share: %s", by_share)

    def rank(self, name: str, text: str, rows: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
        if self._share == 0:
            return super().rank(name, text, rows)
        if self._share == 1:
            return self._recommender.rank(name, text, rows)
        return self._fused(self._reciprocal_ranks(name, text, rows), self._share)

    def _reciprocal_ranks(self, name: str, text: str, rows: np.ndarray | None) -> np.ndarray:
        """Of every document, by the engine and by the recommender."""
        found = np.zeros((2, len(self.ids)))
        for part, rank in enumerate((super().rank, self._recommender.rank)):
            hits, scores = rank(name, text, rows)
            hits = hits[top(scores, DEPTH)]
            hits = hits[self.ids[hits] != name]
            found[part, hits] = 1 / (_RANK_OFFSET + np.arange(len(hits)))
        return found

    def _fused(self, reciprocals: np.ndarray, share: float) -> tuple[np.ndarray, np.ndarray]:
        scores = np.array([1 - share, share]) @ reciprocals
        best = top(scores, DEPTH)
        best = best[scores[best] > 0]
        return best, scores[best]

    def _precisions(self, validation: JudgedRetrieval, name: str) -> list[float]:
        reciprocals = self._reciprocal_ranks(name, validation.queries[name], None)
        rankings = (self.ids[self._fused(reciprocals, share)[0]] for share in _SHARES)
        return [average_precision(Judged.of(hits, validation.answers[name])) for hits in rankings]


def _answered(part: JudgedRetrieval | None) -> JudgedRetrieval | None:
    """A query whose judged documents are all irrelevant has nothing to teach."""
    if not (part and (answers := {name: it for name, it in part.answers.items() if it})):
        return None
    return replace(part, queries={name: part.queries[name] for name in answers}, answers=answers)
