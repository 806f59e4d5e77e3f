"""MathBERT's three losses (equations 2 to 7), and our two, on a stock masked language model."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn import functional

from mathmill.config.layout import Objectives
from mathmill.model.architectures import output_layer, transform
from mathmill.model.batch import PADDING, neighbours
from mathmill.model.corruption import MaskedBatch
from mathmill.model.folders import open_checkpoint, save_checkpoint, set_dropout
from mathmill.model.packed import layer_states
from mathmill.model.pooled import SUBJECT_WIDTH, Triples, pool
from mathmill.model.tally import COUNTS
from mathmill.model.token_loss import token_loss

# The heads that a stock model has no place for, and their files.
_HEAD_FILES = {"edges": "edge_head.safetensors", "context": "context_head.safetensors"}
# One objective's summed loss, and its counts for each example.
Outcome = tuple[Tensor, dict[str, Tensor]]


class EdgeHead(nn.Module):
    """The logit that node j is the parent or a child of node i: a dot product of projections."""

    def __init__(self, width: int, scaled: bool) -> None:
        super().__init__()
        self.query, self.key = nn.Linear(width, width), nn.Linear(width, width)
        self.bias = nn.Parameter(torch.full((1,), -3.0))  # about one pair in twenty is an edge
        self.scale = width**-0.5 if scaled else 1.0

    def forward(self, nodes: Tensor) -> Tensor:
        return self.query(nodes) @ self.key(nodes).transpose(1, 2) * self.scale + self.bias


def _context_head(width: int) -> nn.Module:
    """BERT's pooler and next-sentence head, for a model that has neither."""
    return nn.Sequential(nn.Linear(width, width), nn.Tanh(), nn.Linear(width, 2))


class MathBert(nn.Module):
    def __init__(self, stock: Any, objectives: Objectives) -> None:
        super().__init__()
        self.stock, self.objectives = stock, objectives
        width = stock.config.hidden_size
        self.edges = EdgeHead(width, objectives.scale_edge_scores)
        self.context = None if stock.config.model_type == "bert" else _context_head(width)
        # No export keeps this head, because a subject's dimensions belong to one corpus.
        self.subject = nn.Linear(width, SUBJECT_WIDTH) if objectives.subjects else None

    def forward(
        self,
        inputs: MaskedBatch,
        divisors: Tensor | None = None,
        groups: Sequence[Triples] = (),
        triples: float = 1,
    ) -> tuple[Tensor, Tensor]:
        """The total loss, and a row of `COUNTS` for each example and for each group.

        Each objective's sum is divided by its entry of `divisors`, by default this batch's `terms`.
        That of the groups is divided by `triples`.
        """
        loss, tally = self.masked_loss(inputs, divisors)
        for group in groups:
            summed, counts = group.score(self.stock.base_model)
            loss, tally = loss + summed / triples, torch.cat([tally, _tally(counts)[None]])
        return loss, tally

    def masked_loss(self, inputs: MaskedBatch, divisors: Tensor | None) -> tuple[Tensor, Tensor]:
        losses, tally = self.score(inputs)
        divisors = self.terms(inputs).clamp(min=1) if divisors is None else divisors
        return (losses / divisors).sum(), tally

    def terms(self, inputs: MaskedBatch) -> Tensor:
        """How many terms each objective averages over. It is known before the model runs."""
        if self.objectives.reduction == "sum":
            return inputs.starts.new_full((4 if self.subject else 3,), len(inputs.starts))
        partners = (inputs.parents != PADDING).sum(1) - int(not self.objectives.self_pairs)
        each = [inputs.answers >= 0, inputs.swapped >= 0, inputs.cut.sum(1) * partners]
        each += [torch.ones_like(inputs.starts)] if self.subject else []
        return torch.stack([part.sum() for part in each])

    def score(self, inputs: MaskedBatch) -> tuple[Tensor, Tensor]:
        """The summed loss of each objective, and a row of `COUNTS` for each example."""
        first, masked, nodes, pooled = self._states(inputs)
        outcomes = [self.mlm(masked, inputs), self.ccp(first, inputs), self.msp(nodes, inputs)]
        if self.subject:
            outcomes.append(self.subject_error(self.subject(pooled), inputs))
        counts = {name: value for _, found in outcomes for name, value in found.items()}
        counts["tokens"] = (inputs.batch.links != PADDING).sum(1)
        return torch.stack([loss for loss, _ in outcomes]), _tally(counts)

    def _states(self, inputs: MaskedBatch) -> tuple[Any, ...]:
        """The last layer at the first tokens, the masked ones and the nodes; the pooled vectors."""
        parts, bert = (inputs.starts, inputs.masked, inputs.nodes), self.stock.base_model
        wanted, pooled = torch.cat(parts), None
        if len(wanted) < len(inputs.batch.ids) and not self.subject:
            *_, last = layer_states(bert, inputs.batch, wanted)
        else:  # pooling reads every token, and fixed shapes ask for more rows than that
            layers = list(layer_states(bert, inputs.batch))
            last = layers[-1].index_select(0, wanted)
            pooled = pool(layers, inputs.batch) if self.subject else None
        return *last.split([len(part) for part in parts]), pooled

    def subject_error(self, predicted: Tensor, inputs: MaskedBatch) -> Outcome:
        errors = (predicted.float() - inputs.subjects).square().sum(1)
        counts = {"subject_loss": errors, "subjects": torch.ones_like(errors)}
        return self.objectives.subjects * errors.sum(), counts

    def mlm(self, states: Tensor, inputs: MaskedBatch) -> Outcome:
        states = transform(self.stock, states)
        total, losses, right = token_loss(states, *output_layer(self.stock), inputs.answers)
        inside = inputs.in_formula
        each = torch.stack([losses, right, inputs.answers >= 0, right * inside, inside], 1)
        owners = inputs.batch.owners[inputs.masked]
        sums = each.new_zeros(len(inputs.starts), 5).index_add_(0, owners, each)
        names = ("mlm_loss", "mlm_right", "masked", "formula_right", "formula_masked")
        return total, dict(zip(names, sums.T, strict=True))

    def ccp(self, first: Tensor, inputs: MaskedBatch) -> Outcome:
        """As in BERT's next-sentence head, class 0 is the formula's own context."""
        if self.context is None:
            logits = self.stock.cls.seq_relationship(self.stock.bert.pooler(first[:, None])).float()
        else:
            logits = self.context(first).float()
        losses = functional.cross_entropy(logits, inputs.swapped, ignore_index=-1, reduction="none")
        counts = {
            "ccp_loss": losses,
            "ccp_right": logits.argmax(1) == inputs.swapped,
            "contexts": inputs.swapped >= 0,
            "swapped": inputs.swapped == 1,
        }
        return losses.sum(), counts

    def msp(self, nodes: Tensor, inputs: MaskedBatch) -> Outcome:
        """A cut node is right when the other node that it scores highest is a true neighbour."""
        grid = nodes.new_zeros(inputs.parents.numel(), nodes.shape[1])
        grid = grid.index_copy(0, inputs.node_slots, nodes).unflatten(0, inputs.parents.shape)
        logits, linked = self.edges(grid).float(), neighbours(inputs.parents)
        pairs = inputs.cut.unsqueeze(2) & (inputs.parents != PADDING).unsqueeze(1)
        others = pairs & ~torch.eye(pairs.shape[1], dtype=torch.bool, device=pairs.device)
        pairs = pairs if self.objectives.self_pairs else others
        each = functional.binary_cross_entropy_with_logits(logits, linked.float(), reduction="none")
        losses = (each * pairs).sum((1, 2))
        guess = logits.detach().masked_fill(~others, -torch.inf).argmax(2, keepdim=True)
        counts = {
            "msp_loss": losses,
            "pairs": pairs.sum((1, 2)),
            "msp_right": (linked & others).gather(2, guess).sum((1, 2)),
            "msp_chance": ((linked & others).sum(2) / others.sum(2).clamp(min=1)).sum(1),
            "cut": inputs.cut.sum(1),
        }
        return losses.sum(), counts


def _tally(counts: dict[str, Tensor]) -> Tensor:
    """`COUNTS` along a last dimension, with zeros for those that are not given."""
    zeros = torch.zeros_like(next(iter(counts.values())))
    return torch.stack([counts.get(name, zeros).detach().float() for name in COUNTS], -1)


def load_mathbert(folder: Path, objectives: Objectives, dropout: float = 0) -> tuple[MathBert, Any]:
    """The model and its tokenizer. A head that the folder lacks is random."""
    stock, tokenizer = open_checkpoint(folder)
    set_dropout(stock, dropout)
    model = MathBert(stock, objectives)
    for file, head in _own_heads(model).items():
        if (folder / file).exists():
            head.load_state_dict(load_file(folder / file))
    return model, tokenizer


def save_mathbert(folder: Path, model: MathBert, tokenizer: Any) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for file, head in _own_heads(model).items():
        save_file({name: w.contiguous() for name, w in head.state_dict().items()}, folder / file)
    save_checkpoint(folder, model.stock, tokenizer)


def copy_heads(source: Path, target: Path) -> None:
    """Pre-training that continues from an export keeps the export's own heads."""
    for file in _HEAD_FILES.values():
        if (source / file).is_file():
            shutil.copyfile(source / file, target / file)


def _own_heads(model: MathBert) -> dict[str, nn.Module]:
    heads = {file: getattr(model, name) for name, file in _HEAD_FILES.items()}
    return {file: head for file, head in heads.items() if head is not None}
