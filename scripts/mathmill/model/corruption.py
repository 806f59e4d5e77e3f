"""What pre-training hides from the model: tokens (MLM) and a node's edges (MSP)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor

from mathmill.config.layout import Objectives
from mathmill.model.batch import NO_PARENT, PADDING, Batch, Tensors, collate, joined
from mathmill.model.layout import Example

MASKED, REPLACED = 0.8, 0.1


@dataclass(frozen=True)
class MaskedExample:
    """An example as the model sees it, and the answers."""

    shown: Example
    masked: np.ndarray  # indices into the ids
    answers: np.ndarray
    swapped: bool | None  # None when there is no context
    cut: np.ndarray  # indices into the nodes
    parents: np.ndarray  # before any edge was cut
    subject: Sequence[float] = ()  # of its paper, if subjects are learnt


class Corrupter:
    def __init__(self, objectives: Objectives, size: int, special: np.ndarray, mask: int) -> None:
        self._objectives, self._mask = objectives, mask
        self._ordinary = np.ones(size, bool)
        self._ordinary[special] = False
        self._replacements = np.flatnonzero(self._ordinary)

    def __call__(
        self, example: Example, swapped: bool | None, random: np.random.Generator
    ) -> MaskedExample:
        candidates = np.flatnonzero(self._ordinary[example.ids[: example.first_node]])
        masked = _share_of(candidates, self._objectives.masked_tokens, random)
        nodes = len(example.parents)
        cut = _share_of(np.arange(nodes if nodes > 1 else 0), self._objectives.cut_nodes, random)
        shown = replace(
            example,
            ids=self._hide(example, masked, random),
            parents=cut_edges(example.parents, cut),
        )
        return MaskedExample(shown, masked, example.ids[masked], swapped, cut, example.parents)

    def _hide(
        self, example: Example, masked: np.ndarray, random: np.random.Generator
    ) -> np.ndarray:
        ids, draw = example.ids.copy(), random.random(len(masked))
        altered = masked[draw < MASKED + REPLACED]
        ids[altered] = self._replacements[
            random.integers(len(self._replacements), size=len(altered))
        ]
        ids[masked[draw < MASKED]] = self._mask
        if self._objectives.mask_nodes:
            nodes = example.token_nodes[altered[altered <= len(example.token_nodes)] - 1]
            ids[example.first_node + nodes[nodes >= 0]] = self._mask
        return ids


def _share_of(items: np.ndarray, share: float, random: np.random.Generator) -> np.ndarray:
    """A random `share` of the items, rounded up or down at random so that the mean is exact."""
    return random.permutation(items)[: int(len(items) * share + random.random())]


def cut_edges(parents: np.ndarray, cut: np.ndarray) -> np.ndarray:
    """Part each `cut` node from its parent and from its children."""
    is_cut = np.zeros(len(parents) + 1, bool)  # the extra slot handles parent index -1
    is_cut[cut] = True
    return np.where(is_cut[:-1] | is_cut[parents], NO_PARENT, parents)


@dataclass(frozen=True)
class MaskedBatch(Tensors):
    """Masked examples as tensors. `starts`, `masked` and `nodes` index the batch's tokens."""

    batch: Batch
    starts: Tensor
    masked: Tensor
    answers: Tensor
    in_formula: Tensor  # for each masked token
    swapped: Tensor  # for each example: 1, 0, or -1 without a context
    nodes: Tensor
    node_slots: Tensor  # each node's index in the flattened grid of `parents`
    parents: Tensor  # [example, node]
    cut: Tensor  # [example, node]
    subjects: Tensor  # [example, dimension]


def collate_masked(examples: Sequence[MaskedExample]) -> MaskedBatch:
    shown = [item.shown for item in examples]
    starts = np.cumsum([0, *(len(example.ids) for example in shown[:-1])])
    placed = list(zip(starts, examples, strict=True))
    parents = np.full((len(examples), max(1, *(len(e.parents) for e in examples))), PADDING)
    cut = np.zeros(parents.shape, bool)
    for row, item in enumerate(examples):
        parents[row, : len(item.parents)] = item.parents
        cut[row, item.cut] = True
    return MaskedBatch(
        batch=collate(shown),
        starts=torch.from_numpy(starts),
        masked=joined([start + e.masked for start, e in placed]),
        answers=joined([e.answers for e in examples]),
        in_formula=joined([e.masked <= len(e.shown.token_nodes) for e in examples]),
        swapped=torch.tensor([-1 if e.swapped is None else int(e.swapped) for e in examples]),
        nodes=joined([s + np.arange(e.shown.first_node, len(e.shown.ids)) for s, e in placed]),
        node_slots=torch.from_numpy(np.flatnonzero(parents != PADDING)),
        parents=torch.from_numpy(parents),
        cut=torch.from_numpy(cut),
        subjects=torch.tensor([e.subject for e in examples], dtype=torch.float32),
    )
