"""One ranking of words, structure and vectors, behind `mathmill search` and the scored systems."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Self

import numpy as np

from mathmill.files.arrays import spans, split
from mathmill.search import fusion, ranking, words
from mathmill.search.segments import Content, Segment, write_segment
from mathmill.search.structure.reading import read
from mathmill.search.structure.searching import SHALLOW, StructureIndex, Weights, depth
from mathmill.search.texts import TextIndex
from mathmill.search.vectors import Vectors
from mathmill.search.words import Kind

# The heaviest formulas of a text query are also aligned. A perfect match adds this much of the
# formula's weight, and a poorer match steeply less.
ALIGNED_FORMULAS, ALIGNED_WEIGHT, STEEPNESS = 3, 0.3, 3


@dataclass(frozen=True)
class Engine:
    """Rows are numbered in the order given. A query that cannot be read has no hits.

    Scores run from 0 to 1. `weight` is the vectors' share of a score.
    """

    segments: Sequence[Segment]
    allowed: np.ndarray | None = None
    """Which rows may be found, if not all."""
    weights: Weights = field(default_factory=Weights)

    @classmethod
    def build(
        cls, texts: Iterable[str], kind: Kind, folder: Path, vectors: np.ndarray | None = None
    ) -> Self:
        """`vectors` has a unit vector for each text."""
        write_segment(map(Content.formula if kind == "formula" else Content.text, texts), folder)
        return cls.open(folder, vectors)

    @classmethod
    def open(cls, folder: Path, vectors: np.ndarray | None = None) -> Self:
        return cls([Segment.open(folder, None if vectors is None else Vectors(vectors))])

    @cached_property
    def structure(self) -> StructureIndex:
        return StructureIndex([it.structure for it in self.segments], self.weights)

    @cached_property
    def texts(self) -> TextIndex:
        return TextIndex([it.texts for it in self.segments])

    @cached_property
    def offsets(self) -> np.ndarray:
        return np.cumsum([0, *map(len, self.segments)])

    def restricted(self, rows: np.ndarray, formulas: np.ndarray | None = None) -> Self:
        """An engine that finds only the rows, and of their formulas only those, that are true."""
        counts = np.concatenate([np.diff(it.firsts[:]) for it in self.segments])
        allowed = rows.repeat(counts)
        if formulas is not None:
            allowed &= formulas
            rows = np.bincount(np.arange(len(rows)).repeat(counts), allowed, len(rows)) > 0
        parts = zip(self.segments, np.split(allowed, self.structure.offsets[1:-1]), strict=True)
        segments = [replace(it, structure=it.structure.restricted(own)) for it, own in parts]
        return replace(self, segments=segments, allowed=rows)

    def search(
        self,
        query: str,
        kind: Kind,
        top: int,
        vector: np.ndarray | None = None,
        weight: float | None = None,
    ) -> tuple[np.ndarray, np.ndarray]:
        """The best rows and their scores, best first. Each kind of evidence proposes rows."""
        own = self._text_scores(query) if kind == "text" else None
        if vector is None or self.segments[0].vectors is None:
            return self._holders(query, top, top) if own is None else _best(own, top)
        count = depth(top)
        rows, scores = self._holders(query, count, count) if own is None else _best(own, count)
        others = np.setdiff1d(self._nearest(vector, count), rows)
        more = self._formula_scores(query, others) if own is None else own[others]
        rows = np.append(rows, others)
        scores = self._fused(query, kind, rows, np.append(scores, more), vector, weight)
        order = ranking.top(scores, top)
        return rows[order], scores[order]

    def score(
        self,
        query: str,
        kind: Kind,
        rows: np.ndarray,
        vector: np.ndarray | None = None,
        weight: float | None = None,
    ) -> np.ndarray:
        """The score that `search` gives, for any rows."""
        rows = np.asarray(rows, np.intp)
        if kind == "text":
            own = self._text_scores(query)[rows]
        else:
            own = self._formula_scores(query, rows)
        if vector is None or self.segments[0].vectors is None:
            return own
        return self._fused(query, kind, rows, own, vector, weight)

    def owners(self, formulas: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The row of each formula, and its place among the formulas of that row."""
        rows, places = np.empty((2, len(formulas)), np.intp)
        for number, own, local in split(formulas, np.diff(self.structure.offsets)):
            found, places[own] = self.segments[number].owners(local)
            rows[own] = found + self.offsets[number]
        return rows, places

    def _nearest(self, vector: np.ndarray, count: int) -> np.ndarray:
        found = []
        for it, start in zip(self.segments, self.offsets, strict=False):
            assert it.vectors
            allowed = None if self.allowed is None else self.allowed[start : start + len(it)]
            found.append(start + it.vectors.nearest(vector, count, allowed))
        return np.concatenate(found)

    def _fused(
        self,
        query: str,
        kind: Kind,
        rows: np.ndarray,
        own: np.ndarray,
        vector: np.ndarray,
        weight: float | None,
    ) -> np.ndarray:
        cosines = np.empty(len(rows))
        for number, places, within in split(rows, map(len, self.segments)):
            vectors = self.segments[number].vectors
            assert vectors
            cosines[places] = vectors.cosines(within, vector)
        if kind == "formula":
            return fusion.fuse(own, cosines, fusion.FORMULA_WEIGHT if weight is None else weight)
        if weight is None:
            weight = fusion.text_weight(self.texts.weighed(query)[1].sum())
        # Squared, so that a stray word in common cannot outweigh the vectors.
        return fusion.fuse(own**2, cosines, weight)

    def _holders(self, latex: str, top: int, most: int | None) -> tuple[np.ndarray, np.ndarray]:
        """Rows in the order of their best formulas: `top` if possible, and up to `most`."""
        groups = self.structure.search(read(latex), top)
        rows, scores = np.empty(0, np.intp), np.empty(0)
        while len(rows) < top and (batch := list(islice(groups, top))):
            values, formulas = zip(*batch, strict=True)
            rows = np.append(rows, self.owners(np.concatenate(formulas))[0])
            scores = np.append(scores, np.repeat(values, list(map(len, formulas))))
            firsts = np.sort(np.unique(rows, return_index=True)[1])[:most]
            rows, scores = rows[firsts], scores[firsts]
        return rows, scores

    def _formula_scores(self, latex: str, rows: np.ndarray) -> np.ndarray:
        """A text scores as its best formula does."""
        firsts, counts = np.empty((2, len(rows)), np.intp)
        for number, own, local in split(rows, map(len, self.segments)):
            starts, ends = self.segments[number].firsts[np.array([local, local + 1])]
            firsts[own], counts[own] = starts + self.structure.offsets[number], ends - starts
        found = self.structure.score(read(latex), spans(firsts, counts))
        scores = np.zeros(len(rows))
        np.maximum.at(scores, np.arange(len(rows)).repeat(counts), found)
        return scores

    def _text_scores(self, query: str) -> np.ndarray:
        """Of every row."""
        keys, weights = self.texts.weighed(query)
        scores, total = self.texts.scores(keys, weights), weights.sum()
        formulas = {it: self.texts.weighed(f"${it}$")[1].sum() for it in words.formulas_in(query)}
        for latex in sorted(formulas, key=formulas.__getitem__)[::-1][:ALIGNED_FORMULAS]:
            rows, found = self._holders(latex, SHALLOW, None)
            scores[rows] += ALIGNED_WEIGHT * formulas[latex] * found**STEEPNESS
            total += ALIGNED_WEIGHT * formulas[latex]
        scores *= 1 if self.allowed is None else self.allowed
        return fusion.against_best(scores / (total or 1))


def _best(scores: np.ndarray, top: int) -> tuple[np.ndarray, np.ndarray]:
    """A row that shares nothing with the query is no hit."""
    rows = np.flatnonzero(scores)
    rows = rows[ranking.top(scores[rows], top)]
    return rows, scores[rows]
