"""The pooled vector that tasks read, and the contrastive loss that trains it for search."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, normalize

from mathmill.model.batch import PADDING, Batch, Tensors, collate
from mathmill.model.layout import Example
from mathmill.model.packed import layer_states

SUBJECT_WIDTH = 32
_TEMPERATURE = 0.1
# The part of the answer that goes to the hard negative, which should outrank random ones.
_HARD_NEGATIVE = 0.15
# Formulas in one forward pass. Attention pads to the longest, so a group is sorted and split.
_PASS = 24


def pool(layers: Sequence[Tensor], batch: Batch) -> Tensor:
    """As `Encoder` pools. Fixed shapes put filling in the padding's places, so those are zeroed."""
    present = (batch.links != PADDING).unsqueeze(2)
    return (batch.padded(torch.stack(list(layers[-2:])).mean(0)) * present).sum(1) / present.sum(1)


def contrastive_loss(cosines: Tensor, has_negative: Tensor) -> Tensor:
    """Each query picks its positive from all the hits, and each positive picks its query.

    A row is a query. The columns are their positives, then the hard negatives that they have.
    """
    logits, own = cosines / _TEMPERATURE, torch.eye(len(cosines), device=cosines.device)
    negatives = _HARD_NEGATIVE * own[:, has_negative]
    answers = torch.cat([own * (1 - negatives.sum(1)), negatives], dim=1)
    return (cross_entropy(logits, answers) + cross_entropy(logits[:, : len(own)].T, own)) / 2


@dataclass(frozen=True)
class Triples(Tensors):
    """A group of queries, their positives and their hard negatives, sorted into passes."""

    passes: Sequence[Batch]
    places: Tensor  # where the queries, then the positives, then the negatives were sorted to
    has_negative: Tensor

    @classmethod
    def of(cls, triples: Sequence[Sequence[Example]]) -> Self:
        """A triple that has no hard negative is two long."""
        examples = [it[part] for part in range(3) for it in triples if part < len(it)]
        order = np.argsort([len(example.ids) for example in examples], kind="stable")
        parts = np.array_split(order, -(-len(order) // _PASS))
        passes = [collate([examples[row] for row in rows]) for rows in parts]
        has_negative = torch.tensor([len(triple) == 3 for triple in triples])
        return cls(passes, torch.from_numpy(order.argsort()), has_negative)

    def _each(self, change: Callable[[Any], Any]) -> Self:
        tensors = {"places": change(self.places), "has_negative": change(self.has_negative)}
        return replace(self, passes=list(map(change, self.passes)), **tensors)

    def score(self, bert: Any) -> tuple[Tensor, dict[str, Tensor]]:
        """The loss, summed over the queries, and the group's counts."""
        pooled = [pool(list(layer_states(bert, batch)), batch) for batch in self.passes]
        vectors, size = normalize(torch.cat(pooled).float()[self.places]), len(self.has_negative)
        cosines = vectors[:size] @ vectors[size:].T
        loss = contrastive_loss(cosines, self.has_negative) * size
        right = (cosines >= cosines.diagonal().unsqueeze(1)).sum(1) == 1
        counts = {"rewrite_loss": loss, "rewrite_right": right.sum()}
        return loss, counts | {"triples": loss.new_full((), size)}
