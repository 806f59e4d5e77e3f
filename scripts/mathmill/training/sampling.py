"""An endless stream of examples, each a function of the seed and its index in the stream.

So a resumed run, on any number of ranks, meets the same examples as an unbroken one.
"""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from mathmill.config.layout import InputFormat, Objectives
from mathmill.model.corruption import Corrupter, MaskedExample
from mathmill.model.layout import Context, FormulaIds, lay_out
from mathmill.model.vocabulary import Vocabulary

# Formulas this close in a paper share much of their context, so theirs would hardly be wrong.
NEARBY = 5
_ROUNDS = 6
_MIXER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Stored:
    formula: FormulaIds
    context: Context
    paper: range  # the rows of its paper


class Store(Protocol):
    def __len__(self) -> int: ...

    def take(self, rows: Sequence[int]) -> list[Stored]: ...


class MaskedStream:
    def __init__(
        self,
        store: Store,
        words: Vocabulary,
        input_format: InputFormat,
        objectives: Objectives,
        seed: int,
        subjects: np.ndarray | None = None,
    ) -> None:
        """`subjects` has the fields `start` and `subject`, and a row for each paper in order."""
        self.store, self._subjects = store, subjects
        self.input_format, self.objectives, self._seed = input_format, objectives, seed
        self._marks = words.cls, words.sep
        self._corrupt = Corrupter(objectives, words.size, words.special, words.mask)

    def rows(self, indices: range) -> list[int]:
        return in_epochs(indices, len(self.store), self._seed).tolist()

    def examples(self, indices: range) -> list[MaskedExample]:
        rows = self.rows(indices)
        own = self.store.take(rows)
        randoms = [np.random.default_rng([self._seed, index]) for index in indices]
        wrong_rows = [self._wrong_row(*drawn) for drawn in zip(rows, own, randoms, strict=True)]
        others = iter(self.store.take([row for row in wrong_rows if row is not None]))
        return [
            self._example(stored, None if wrong is None else next(others), random)
            for stored, wrong, random in zip(own, wrong_rows, randoms, strict=True)
        ]

    def _wrong_row(self, row: int, stored: Stored, random: np.random.Generator) -> int | None:
        """The row whose context replaces this one's, if any does."""
        if not self.input_format.context or random.random() >= self.objectives.swapped_contexts:
            return None
        everywhere = range(len(self.store))
        near = stored.paper if random.random() < self.objectives.same_paper else everywhere
        close = range(
            max(stored.paper.start, row - NEARBY), min(stored.paper.stop, row + NEARBY + 1)
        )
        for pool, barred in ((near, close), (everywhere, close), (everywhere, range(row, row + 1))):
            if len(pool) > len(barred):
                drawn = pool.start + int(random.integers(len(pool) - len(barred)))
                return drawn + len(barred) * (drawn >= barred.start)
        return None

    def _example(
        self, stored: Stored, wrong: Stored | None, random: np.random.Generator
    ) -> MaskedExample:
        share = self.objectives.formulas_alone
        alone = not self.input_format.context or (share > 0 and random.random() < share)
        around = stored if alone or not wrong else wrong
        context = None if alone else around.context
        example = lay_out(stored.formula, context, self.input_format, *self._marks)
        # Equation 4 compares the contexts, and the rows of one long display share theirs.
        swapped = not np.array_equal(around.context.ids, stored.context.ids)
        masked = self._corrupt(example, None if alone else swapped, random)
        return replace(masked, subject=self._subject(stored, around))

    def _subject(self, *shown: Stored) -> list[float]:
        """A formula in another paper's context lies midway between the two papers."""
        if self._subjects is None:
            return []
        rows = [bisect_left(self._subjects["start"], stored.paper.start) for stored in shown]
        return self._subjects["subject"][rows].mean(0).tolist()


def in_epochs(indices: range, count: int, seed: int) -> np.ndarray:
    """Each epoch visits every one of `count` rows once, in an order of its own."""
    epochs, offsets = np.divmod(np.asarray(indices), count)
    for epoch in np.unique(epochs):
        inside = epochs == epoch
        offsets[inside] = shuffled(offsets[inside], count, seed, int(epoch))
    return offsets


def shuffled(indices: np.ndarray, count: int, *seed: int) -> np.ndarray:
    """The items at `indices` in the permutation of `range(count)` that `seed` names.

    It takes no memory and can be entered anywhere. A Feistel network permutes the next power of
    four; an item that lands beyond `count` goes through again until it is inside.
    """
    keys = np.random.SeedSequence(seed).generate_state(_ROUNDS, np.uint64)
    half = np.uint64(max(1, -(-(count - 1).bit_length() // 2)))
    items = _feistel(indices.astype(np.uint64), keys, half)
    while (outside := items >= count).any():
        items[outside] = _feistel(items[outside], keys, half)
    return items.astype(np.int64)


def _feistel(items: np.ndarray, keys: np.ndarray, half: np.uint64) -> np.ndarray:
    left, right = items >> half, items & ((np.uint64(1) << half) - np.uint64(1))
    for key in keys:
        mixed = (right + key) * _MIXER
        mixed = (mixed ^ (mixed >> np.uint64(32))) * _MIXER
        left, right = right, left ^ (mixed >> (np.uint64(64) - half))
    return (left << half) | right
