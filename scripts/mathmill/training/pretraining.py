"""MathBERT's objectives, as a task of the training loop."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch

from mathmill.model import tally
from mathmill.model.compiled import FixedShapes, compile_model
from mathmill.model.corruption import MaskedBatch
from mathmill.model.heads import MathBert
from mathmill.model.pooled import Triples
from mathmill.training.checkpoints import State
from mathmill.training.engine import restore_full_precision, start_engine
from mathmill.training.heldout import tally_examples
from mathmill.training.loading import load_steps
from mathmill.training.loop import Hook, Run, train
from mathmill.training.rewritten import TripleStream
from mathmill.training.sampling import MaskedStream

_MOST_WORKERS = 4
Step = list[tuple[MaskedBatch, list[Triples]]]  # a rank's micro-batches, each with its groups


@dataclass(frozen=True)
class Pretraining:
    train: MaskedStream
    validation: MaskedStream
    run: Run
    triples: TripleStream | None = None
    section = "pretrain.training"
    held_out = "papers"

    def batches(self, steps: range) -> Iterator[Step]:
        run, longest = self.run, self.train.input_format.layout.max_length
        workers = min(max(torch.get_num_threads() - 1, 1), _MOST_WORKERS) if run.compute.gpus else 0
        shapes = FixedShapes(longest, self.train.objectives.masked_tokens)
        reshape = shapes if run.compute.compile else None
        loaded = load_steps(self.train, steps, run.division, run.ranks.rank, workers, reshape)
        for step, batch in zip(steps, loaded, strict=True):
            first, parts = run.ranks.rank * len(batch), run.ranks.count * len(batch)
            yield [
                (inputs, self.triples.groups(step, part, parts) if self.triples else [])
                for part, inputs in enumerate(batch, first)
            ]

    def learn(self, engine: Any, batch: Step) -> torch.Tensor:
        ranks, parts = self.run.ranks, self.run.ranks.count * len(batch)
        masked = [inputs.to(ranks.device) for inputs, _ in batch]
        # Each loss is a mean over the whole step, however the step is divided. DeepSpeed then
        # averages over micro-batches and ranks, which the divisors undo.
        terms = ranks.total(torch.stack([engine.module.terms(part) for part in masked]).sum(0))
        divisors, tallies = terms.clamp(min=1) / parts, []
        triples = engine.module.objectives.rewrites / parts
        for inputs, (_, groups) in zip(masked, batch, strict=True):
            loss, counts = engine(inputs, divisors, [g.to(ranks.device) for g in groups], triples)
            engine.backward(loss)
            engine.step()
            tallies.append(counts)
        return torch.cat(tallies).sum(0)

    def validate(self, engine: Any, step: int) -> np.ndarray:
        run = self.run
        everything = range(min(run.training.validation_examples, len(self.validation.store)))
        own = everything[run.ranks.rank :: run.ranks.count]
        tallies = tally_examples(engine.module, self.validation, own, run.division.micro_batch)
        return np.array(run.ranks.total(torch.from_numpy(tallies.sum(0))).tolist())

    def measures(self, totals: np.ndarray) -> dict[str, float]:
        return tally.measures(totals)

    def tokens(self, totals: np.ndarray) -> float:
        return tally.count(totals, "tokens")

    def summary(self, values: dict[str, float]) -> str:
        def accuracy(task: str) -> str:
            return f" ({values[key]:.0%})" if (key := f"{task}_accuracy") in values else ""

        tasks = (name.removesuffix("_loss") for name in values if name.endswith("_loss"))
        return ", ".join(f"{it} {values[f'{it}_loss']:.3f}{accuracy(it)}" for it in tasks)


def pretrain(
    model: MathBert, task: Pretraining, boost: float = 1, after_step: Hook | None = None
) -> State:
    run = task.run
    boosts = {model.stock.get_input_embeddings().weight: boost} if boost != 1 else {}
    engine = start_engine(model.train(), run.training, run.division, run.ranks.device, boosts)
    if run.compute.compile:
        compile_model(model, cuda_graphs=run.compute.gpus > 0 and run.division.accumulation == 1)
    state = train(engine, task, run, after_step)
    restore_full_precision(engine)
    return state
