"""The networks that order a shortlist, and how they learn from training queries."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from mathmill.benchmarks.premises.dataset import Dataset
from mathmill.systems.retrieval.recommender.encoder_features import encoder_features
from mathmill.systems.retrieval.recommender.evidence import SHORTLIST, Evidence
from mathmill.systems.retrieval.recommender.features import features
from mathmill.systems.retrieval.recommender.listwise import Lists, Network, train_network

# Brings first-stage scores near the scale of logits. Untrained networks then leave their order.
FIRST_SCALE = 8.0
_WIDTH, _ENCODER_WIDTH = 64, 16
_MAIN, _ENCODED = "ranker.npz", "encoder_ranker.npz"
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Networks:
    """`main` reads the encoder's features too, unless `encoded` is there to read them."""

    main: Network
    encoded: Network | None = None

    def __call__(self, found: Evidence) -> np.ndarray:
        """The scores of the shortlist."""
        if not len(found.shortlist):
            return np.zeros(0)
        encoded = encoder_features(found)
        scores = _first_scores(found) + self.main(np.hstack([features(found), encoded]))
        return scores + self.encoded(encoded) if self.encoded else scores

    def save(self, folder: Path) -> None:
        self.main.save(folder / _MAIN)
        if self.encoded:
            self.encoded.save(folder / _ENCODED)

    @classmethod
    def load(cls, folder: Path) -> Self:
        encoded = folder / _ENCODED
        return cls(
            Network.load(folder / _MAIN), Network.load(encoded) if encoded.exists() else None
        )


@dataclass(frozen=True)
class Trainer:
    """Each training query is ranked as if it were new, and the networks learn from the result."""

    data: Dataset
    evidence: Callable[[int, bool], Evidence]  # of a row, with or without its vector
    members: int
    seed: int

    def together(self, rows: Sequence[int]) -> Networks:
        return Networks(self._train(self._lists(rows, len(rows))[0], _WIDTH))

    def apart(self, held_out: Sequence[int], rest: Sequence[int]) -> Networks:
        """The encoder would look too good on `rest`, so only `held_out` shows what it is worth."""
        lists, split = self._lists([*held_out, *rest], len(held_out))
        main = self._train(Lists(lists.features[..., :split], lists.scores, lists.labels), _WIDTH)
        if not held_out:
            return Networks(main)
        values, scores, labels = (part[: len(held_out)] for part in vars(lists).values())
        corrected = scores + np.stack([main(shortlist) for shortlist in values])
        second = Lists(values[..., split:], corrected, labels)
        return Networks(main, self._train(second, _ENCODER_WIDTH))

    def _train(self, lists: Lists, width: int) -> Network:
        return train_network(lists, width, self.members, self.seed)

    def _lists(self, rows: Sequence[int], encoded: int) -> tuple[Lists, int]:
        """The first `encoded` rows have vectors. Also the column where those features start."""
        log.info("ranking %d training queries", len(rows))
        length, lists = min(SHORTLIST, max(len(self.data.candidates) - 1, 1)), []
        for place, row in enumerate(rows):
            found = self.evidence(row, place < encoded)
            main, labels = features(found), np.isin(found.shortlist, self.data.premises[row])
            parts = np.hstack([main, encoder_features(found)]), _first_scores(found), labels
            lists.append([part[:length] for part in parts])
        return Lists(*map(np.stack, zip(*lists, strict=True))), main.shape[1]


def _first_scores(found: Evidence) -> np.ndarray:
    return FIRST_SCALE * found.first_score[found.shortlist]
