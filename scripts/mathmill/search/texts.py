"""BM25 over the words of texts and the fragments of their formulas' trees, as one vocabulary."""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Self

import numpy as np

from mathmill.files.arrays import Array, append, seal, spans
from mathmill.search import words
from mathmill.search.postings import Postings, PostingsWriter
from mathmill.search.structure.features import Kind, fragments, key_of, kinds
from mathmill.search.structure.forest import NODE, Forest
from mathmill.search.structure.reading import read

# Chosen on the `dev` splits: see docs/search-ranking.md.
_BY_KIND = {
    Kind.WORD: 1,
    Kind.WORD_PAIR: 0.25,
    Kind.LABEL: 0.3,
    Kind.EDGE: 0.2,
    Kind.SUBTREE: 0.15,
    Kind.SHAPE: 0.2,
    Kind.LONG_PATH: 0.2,
}
WEIGHTS = np.array([_BY_KIND.get(kind, 0) for kind in range(16)])
K1, B = 2, 0.85
TERMS_IN_MEMORY = 300_000
_LONGEST_TITLE = 250


@dataclass
class Terms:
    """The terms of some texts, gathered so that all their trees are taken apart at once."""

    keys: array = field(default_factory=lambda: array("Q"))
    key_rows: list[int] = field(default_factory=list)
    trees: list[bytes] = field(default_factory=list)
    tree_rows: list[int] = field(default_factory=list)
    rows: int = 0
    size: int = 0

    def add(self, text: str) -> None:
        """A short first line is a title, and counts twice."""
        title, more, _ = text[:_LONGEST_TITLE].partition("\n")
        for part in (text, title) if more else (text,):
            self._add(part)
        self.rows += 1

    def _add(self, text: str) -> None:
        formulas, before = words.formulas_in(text), len(self.keys)
        self.keys.extend(_word_key(words.stem(it)) for f in formulas for it in words.names(f))
        for stretch in words.stretches(text):
            stems = words.stems(text, *stretch)
            self.keys.extend(_word_key(it) for it in stems if it not in words.STOP_STEMS)
            self.keys.extend(key_of(Kind.WORD_PAIR, " ".join(it)) for it in pairwise(stems))
        trees = [nodes for latex in formulas if (nodes := read(latex).nodes)]
        self.key_rows += [self.rows] * (len(self.keys) - before)
        self.trees += trees
        self.tree_rows += [self.rows] * len(trees)
        self.size += len(self.keys) - before + sum(map(len, trees)) // NODE.itemsize

    def pairs(self) -> tuple[np.ndarray, np.ndarray]:
        """Each occurrence's key and row."""
        keys, trees = fragments(Forest.of(*self.trees))
        used = WEIGHTS[kinds(keys)] > 0
        rows = np.array(self.key_rows, np.intp), np.array(self.tree_rows, np.intp)[trees[used]]
        return np.concatenate([np.array(self.keys, np.uint64), keys[used]]), np.concatenate(rows)


@lru_cache(maxsize=100_000)
def _word_key(stem: str) -> int:
    return key_of(Kind.WORD, stem)


class TextWriter:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True)
        self._lengths, self._postings = folder / "lengths.bin", PostingsWriter(folder, counted=True)
        self._terms, self._done = Terms(), 0

    def add(self, text: str) -> None:
        self._terms.add(text)
        if self._terms.size > TERMS_IN_MEMORY:
            self._spill()

    def finish(self) -> None:
        self._spill()
        seal(self._lengths, "<f4")
        self._postings.finish()

    def _spill(self) -> None:
        keys, rows = self._terms.pairs()
        self._postings.add(keys, self._done + rows)
        append(self._lengths, np.bincount(rows, WEIGHTS[kinds(keys)], self._terms.rows), "<f4")
        self._terms, self._done = Terms(), self._done + self._terms.rows


@dataclass(frozen=True)
class TextStore:
    postings: Postings
    counts: Array
    lengths: Array

    @classmethod
    def open(cls, folder: Path) -> Self:
        counts, lengths = Array(folder / "counts.bin", "u1"), Array(folder / "lengths.bin", "<f4")
        return cls(Postings.open(folder), counts, lengths)


@dataclass(frozen=True)
class TextIndex:
    """Rows are numbered through all the stores."""

    stores: Sequence[TextStore]

    @cached_property
    def _saturations(self) -> list[np.ndarray]:
        lengths = [store.lengths[:] for store in self.stores]
        mean = sum(it.sum(dtype=float) for it in lengths) / max(1, sum(map(len, lengths)))
        return [K1 * (1 - B + B * it / (mean or 1)) for it in lengths]

    def weighed(self, query: str) -> tuple[np.ndarray, np.ndarray]:
        """The query's distinct keys, and the most that each can add to a score."""
        terms = Terms()
        terms.add(query)
        keys, counts = np.unique(terms.pairs()[0], return_counts=True)
        frequencies = sum(np.diff(it.postings.ranges(keys), axis=0)[0] for it in self.stores)
        rarities = np.log((sum(len(it.lengths) for it in self.stores) + 1) / (frequencies + 0.5))
        return keys, WEIGHTS[kinds(keys)] * (1 + np.log(counts)) * rarities

    def scores(self, keys: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """Of every row."""
        found = []
        for store, saturation in zip(self.stores, self._saturations, strict=True):
            starts, ends = store.postings.ranges(keys)
            rows = store.postings.read(starts, ends).astype(np.intp)
            counts = store.counts[spans(starts, ends - starts)]
            gains = weights.repeat(ends - starts) * counts / (counts + saturation[rows])
            found.append(np.bincount(rows, gains, len(saturation)))
        return np.concatenate(found, dtype=float)
