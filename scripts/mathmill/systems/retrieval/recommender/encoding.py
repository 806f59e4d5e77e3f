"""An encoder's vectors of a dataset's statements, and of the queries that it is asked."""

import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from mathmill.benchmarks.premises.dataset import Dataset
from mathmill.files.vectors import unit
from mathmill.model.base import BaseEncoder, Role
from mathmill.model.encoder import Encoder
from mathmill.systems.retrieval.biencoder import ENCODER, VECTORS
from mathmill.systems.retrieval.embeddings import Embeddings


@dataclass(frozen=True)
class Encoding:
    vectors: np.ndarray  # a unit vector for each statement
    model: Path | None = None  # with none, every query has the vector 0
    max_length: int | None = None
    role: Role | None = None  # in which the model reads a query
    embeddings: Embeddings | None = None  # they hold every query of a benchmark

    @classmethod
    def absent(cls, data: Dataset) -> Self:
        return cls(np.zeros((len(data), 1), np.float32))

    @classmethod
    def cached(
        cls,
        folder: Path,
        data: Dataset,
        documents: Mapping[str, str],
        model: Path | None,
        max_length: int | None,
    ) -> Self:
        """From a benchmark's vectors. `data` lists the documents first, and then other queries."""
        embeddings = Embeddings(folder)
        others = map(embeddings.query, data.texts[len(documents) :])
        vectors = np.vstack([embeddings.documents(documents.values()), *others])
        return cls(vectors, model, max_length, "query", embeddings)

    @classmethod
    def load(cls, folder: Path) -> Self:
        """From the folder of a recommender or of a bi-encoder."""
        with np.load(folder / VECTORS) as stored:
            model = folder / ENCODER if stored.get("has_model", True) else None
            role: Role | None = "query" if stored.get("prompted") else None
            return cls(stored["vectors"], model, int(stored["max_length"]) or None, role)

    def save(self, folder: Path) -> None:
        if self.model:
            shutil.copytree(self.model, folder / ENCODER, copy_function=shutil.copyfile)
        np.savez(
            folder / VECTORS,
            vectors=self.vectors,
            max_length=self.max_length or 0,
            prompted=bool(self.role),
            has_model=bool(self.model),
        )

    def query(self, text: str, row: int | None = None) -> np.ndarray:
        """`row` is where the text is one of the statements, which may spare the model."""
        if self.embeddings:
            return self.embeddings.query(text)
        if row is not None and not self.role:
            return self.vectors[row]
        if not self.model:
            return np.zeros_like(self.vectors[0])
        return unit(self._encoder.embed([self._encoder.text(text, self.max_length, self.role)]))[0]

    def whiten(self, vectors: np.ndarray) -> np.ndarray:
        """Damps the directions in which one collection's texts differ most, such as the subject."""
        mean, projection = self._whitening
        return unit((vectors - mean) @ projection)

    @cached_property
    def whitened(self) -> np.ndarray:
        return self.whiten(self.vectors)

    @cached_property
    def _whitening(self) -> tuple[np.ndarray, np.ndarray]:
        mean = self.vectors.mean(axis=0)
        centred = self.vectors - mean
        variances, axes = np.linalg.eigh(centred.T @ centred / len(centred))
        return mean, axes / np.sqrt(variances.clip(0) + variances.mean() + 1e-12)

    @cached_property
    def _encoder(self) -> BaseEncoder:
        assert self.model
        return Encoder.load(self.model)
