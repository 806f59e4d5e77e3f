"""A training step as one compiled graph, for GPUs that would otherwise wait on kernel launches.

A graph serves one shape, so batches are filled out to a few fixed ones. The filling is never
attended to and enters no loss.
"""

from dataclasses import dataclass, replace
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from mathmill.model.batch import PADDING, Batch, aligned
from mathmill.model.corruption import MaskedBatch
from mathmill.model.heads import MathBert

# torch compiles at most eight graphs for a function.
_SHAPES = 8


@dataclass(frozen=True)
class FixedShapes:
    max_length: int
    masked_share: float

    def __call__(self, inputs: MaskedBatch) -> MaskedBatch:
        """Every size follows from the number of tokens, rounded up to an eighth of the grid."""
        rows, width = len(inputs.starts), aligned(self.max_length)
        unit = rows * width // _SHAPES
        tokens = -(-len(inputs.batch.ids) // unit) * unit
        masked = int(tokens * self.masked_share) + rows  # each example may round its share up
        parents, node_slots = _widened(inputs.parents, inputs.node_slots, width, tokens)
        return replace(
            inputs,
            batch=_filled_batch(inputs.batch, width, tokens),
            masked=_filled(inputs.masked, masked),
            answers=_filled(inputs.answers, masked, -1),
            in_formula=_filled(inputs.in_formula, masked),
            nodes=_filled(inputs.nodes, tokens),
            node_slots=node_slots,
            parents=parents,
            cut=_filled(inputs.cut, width),
        )


def _filled_batch(batch: Batch, width: int, tokens: int) -> Batch:
    links, slots = _widened(batch.links, batch.slots, width, tokens)
    parts = (batch.ids, batch.segments, batch.positions)
    ids, segments, positions = (_filled(part, tokens) for part in parts)
    return Batch(ids, segments, positions, slots, links)


def _widened(grid: Tensor, slots: Tensor, width: int, count: int) -> tuple[Tensor, Tensor]:
    """The grid at `width`, and `count` slots in it: the given ones, then some of the padding's."""
    wide, narrow = _filled(grid, width, PADDING), grid.shape[1]
    spare = (wide == PADDING).flatten().nonzero()[: count - len(slots), 0]
    return wide, torch.cat([slots // narrow * width + slots % narrow, spare])


def _filled(values: Tensor, size: int, value: int = 0) -> Tensor:
    return functional.pad(values, (0, size - values.shape[-1]), value=value)


def compile_model(model: MathBert, cuda_graphs: bool, backend: Any = "inductor") -> None:
    """Compile `masked_loss` in place. Validation and triples take any shape, so they stay out.

    A CUDA graph writes its gradients to the same memory at each call, so it cannot accumulate.
    """
    mode = "reduce-overhead" if cuda_graphs else None
    graph = torch.compile(
        model.masked_loss, fullgraph=True, dynamic=False, backend=backend, mode=mode
    )

    def masked_loss(inputs: MaskedBatch, divisors: Tensor | None) -> tuple[Tensor, Tensor]:
        torch.compiler.cudagraph_mark_step_begin()
        return graph(inputs, divisors)

    vars(model)["masked_loss"] = masked_loss
