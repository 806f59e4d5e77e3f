"""The contrastive stage: a query's vector is drawn to its rewritten self, and from the rest."""

import logging
from collections.abc import Sequence
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import normalize

from mathmill.arxiv.tables import CORPUS
from mathmill.config.finetuning import FineTuning
from mathmill.errors import InputError
from mathmill.model.base import BaseEncoder, Tokens
from mathmill.model.pooled import contrastive_loss
from mathmill.search.dense import Dense
from mathmill.systems.retrieval.contrastive.triples import Triple, draw_triple
from mathmill.training.finetune import fine_tune

_VALIDATION_QUERIES = 500
# Formulas in one forward pass. Attention pads to the longest, so a batch is sorted and split.
_PASS = 48
log = logging.getLogger(__name__)


def sample_formulas(corpus: Path, count: int, seed: int) -> list[str]:
    """At most about `count` of a split's formulas that parse, in bounded memory."""
    with CORPUS.open(corpus) as file:
        share = count / max(file.metadata.num_rows, 1)
    random, rows = Random(seed), CORPUS.rows(corpus, ["latex", "status"])
    found = [row["latex"] for row in rows if row["status"] == "ok" and random.random() < share]
    if not found:
        raise InputError(f"{corpus}: contrastive training needs formulas that parse in this split")
    return found


class Contrast:
    """The loss and the validation score of one encoder."""

    def __init__(self, dense: Dense, held_out: Sequence[str], length: int, seed: int) -> None:
        self._dense, self._length, self.random = dense, length, Random(seed)
        self._held_out = self._triples(held_out)

    def loss(self, formulas: list[str]) -> Tensor:
        triples = self._triples(formulas)
        has_negative = torch.tensor([triple.negative is not None for triple in triples])
        return contrastive_loss(self._cosines(triples), has_negative)

    def validate(self) -> float:
        """The mean reciprocal rank of each held-out query's positive. A tie counts against it."""
        cosines = self._cosines(self._held_out)
        ranks = (cosines >= cosines.diagonal().unsqueeze(1)).sum(1)
        return float((1 / ranks).mean())

    def _triples(self, formulas: Sequence[str]) -> list[Triple]:
        return [draw_triple(latex, self.random) for latex in formulas]

    def _cosines(self, triples: list[Triple]) -> Tensor:
        """A row for each query. The positives come first among the columns."""
        texts = [triple.query for triple in triples] + [triple.positive for triple in triples]
        texts += [triple.negative for triple in triples if triple.negative]
        vectors = self._vectors([self._dense.example(text, self._length) for text in texts])
        return vectors[: len(triples)] @ vectors[len(triples) :].T

    def _vectors(self, examples: list[Tokens]) -> Tensor:
        order = np.argsort([len(example.ids) for example in examples], kind="stable")
        passes = (order[start : start + _PASS] for start in range(0, len(order), _PASS))
        vectors = torch.cat([self._dense.encoder([examples[n] for n in rows]) for rows in passes])
        return normalize(vectors[torch.as_tensor(order.argsort(), device=vectors.device)])


def train_contrastively(
    start: Path, train: Path, validation: Path, settings: FineTuning, seed: int
) -> BaseEncoder:
    """Fine-tune on one split of the corpus, and keep the weights that the other prefers."""
    torch.manual_seed(seed)  # the pooler that a checkpoint lacks is saved with random weights
    dense = Dense.load(start)
    formulas = sample_formulas(train, settings.steps * settings.batch_size, seed)
    held_out = sample_formulas(validation, _VALIDATION_QUERIES, seed)
    task = Contrast(dense, held_out, settings.max_length, seed)
    with torch.no_grad():
        before = task.validate()
    after = fine_tune(
        dense.encoder, formulas, task.loss, task.validate, settings, seed, task.random
    )
    log.info("MRR of %d generated queries: %.4f before, %.4f after", len(held_out), before, after)
    return dense.encoder
