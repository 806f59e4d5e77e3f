"""The `mathmill` system of premise selection. Its folder holds Parquet, JSON and arrays only."""

import logging
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
from scipy import sparse

from mathmill.benchmarks.data import JudgedRetrieval, Kind
from mathmill.benchmarks.premises.dataset import STORED, Dataset, Statement
from mathmill.config.premises import Ranker as Settings
from mathmill.search.ranking import top
from mathmill.systems.retrieval.ranker import Ranker, as_prose
from mathmill.systems.retrieval.recommender.citations import Citations
from mathmill.systems.retrieval.recommender.encoding import Encoding
from mathmill.systems.retrieval.recommender.evidence import Evidence
from mathmill.systems.retrieval.recommender.leakage import is_memorised
from mathmill.systems.retrieval.recommender.recurrence import Recurrence
from mathmill.systems.retrieval.recommender.terms import Terms
from mathmill.systems.retrieval.recommender.training import FIRST_SCALE, Networks, Trainer

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Suggestion:
    premise: Statement
    score: float


class Recommender(Ranker):
    def __init__(
        self,
        biencoder: Path | None = None,
        vectors: Path | None = None,
        encoder: Path | None = None,
        max_length: int | None = None,
        settings: Settings | None = None,
        seed: int = 0,
    ) -> None:
        """Its vectors are a saved `biencoder`'s, or the `vectors` that `encoder` made, or none."""
        self._biencoder, self._vectors, self._encoder = biencoder, vectors, encoder
        self._max_length, self._settings, self._seed = max_length, settings or Settings(), seed

    def fit(
        self, training: JudgedRetrieval, validation: JudgedRetrieval, spared: Collection[str] = ()
    ) -> None:
        """The networks do not learn from the `spared` validation queries."""
        data = Dataset.of(training, validation)
        terms = Terms.fit(_as_prose(data, training.document_kind, training.query_kind))
        self._open(data, terms, self._encoding(data, training))
        most, random = self._settings.queries, np.random.default_rng(self._seed)
        held_out = [data.rows[name] for name in validation.queries]
        rest = random.permutation([data.rows[name] for name in training.queries]).tolist()
        memorised = is_memorised(self.encoding.vectors, data, rest, held_out)
        log.info("the encoder does %s on training queries", "better" if memorised else "no better")
        held_out = [row for row in held_out if data.statements[row].id not in spared][: most // 2]
        rest = rest[: most - len(held_out)]
        trainer = Trainer(data, self.as_new, self._settings.networks, self._seed)
        self.networks = (
            trainer.apart(held_out, rest) if memorised else trainer.together(held_out + rest)
        )

    def save(self, folder: Path) -> None:
        self.data.write(folder / STORED)
        for part in (self.encoding, self.terms, self.networks):
            part.save(folder)

    def load(self, folder: Path) -> None:
        self._open(Dataset.read(folder / STORED), Terms.load(folder), Encoding.load(folder))
        self.networks = Networks.load(folder)

    def scores(self, name: str, text: str) -> np.ndarray:
        row, terms = self.data.rows.get(name), self.terms.vector(as_prose(text, self.query_kind))
        return self._scores(self.evidence(terms, self.encoding.query(text, row), row))[
            : len(self.ids)
        ]

    def suggest(self, statement: str, count: int) -> list[Suggestion]:
        """The best premises. A statement of the dataset is treated as new, as in evaluation."""
        row = self._rows_by_text.get("".join(statement.split()))
        found = self.evidence(self.terms.vector(statement), self.encoding.query(statement), row)
        scores = self._scores(found)
        best = found.candidates[top(scores[found.candidates], count)]
        return [Suggestion(self.data.statements[hit], float(scores[hit])) for hit in best]

    def as_new(self, row: int, encoded: bool = True) -> Evidence:
        vector = self.encoding.query(self.data.texts[row], row)
        return self.evidence(self.terms.vectors[[row]], vector * encoded, row)

    def evidence(self, query: sparse.csr_array, vector: np.ndarray, row: int | None) -> Evidence:
        """Training and use take this one path, so neither sees an edge of the query at `row`."""
        graph, recurrence = self.graph.without(row), self.recurrence.without(self.graph, row)
        others = self.data.candidates[self.data.candidates != row]
        return Evidence(self.terms, self.encoding, graph, recurrence, query, vector, row, others)

    def _encoding(self, data: Dataset, training: JudgedRetrieval) -> Encoding:
        if self._biencoder:
            return Encoding.load(self._biencoder)
        if not self._vectors:
            return Encoding.absent(data)
        model = self._encoder, self._max_length
        return Encoding.cached(self._vectors, data, training.documents, *model)

    def _open(self, data: Dataset, terms: Terms, encoding: Encoding) -> None:
        self.data, self.terms, self.encoding, self.graph = data, terms, encoding, Citations.of(data)
        self.recurrence = Recurrence.of(terms.vectors, self.graph)

    @cached_property
    def _rows_by_text(self) -> dict[str, int]:
        return {"".join(text.split()): row for row, text in enumerate(self.data.texts)}

    def _scores(self, found: Evidence) -> np.ndarray:
        """A score for every statement: the shortlist re-ordered, above the first stage's rest."""
        uncited = found.graph.times_cited[found.shortlist] == 0
        listed = self.networks(found) + self._settings.uncited_bonus * uncited
        scores = FIRST_SCALE * found.fused_score
        scores += listed.min(initial=0) - scores.max() - 1
        scores[found.shortlist] = listed
        return scores


def _as_prose(data: Dataset, documents: Kind, queries: Kind) -> Dataset:
    texts = (as_prose(it.text, queries if it.split else documents) for it in data.statements)
    pairs = zip(data.statements, texts, strict=True)
    return Dataset(tuple(replace(it, text=text) for it, text in pairs))
