"""Contrastive training, as a task of the training loop.

Every rank knows the whole batch and encodes a part of it. The loss is that of all the vectors, so
each query meets the negatives of all ranks. If a rank's part exceeds a micro-batch, it is encoded
twice: without gradients for the loss, then piece by piece to pass the loss's gradients on
(Gao and others 2021, "Scaling deep contrastive learning batch size under memory limited setup").
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor

from mathmill.retriever.anchors import Anchors
from mathmill.retriever.batches import PairStream
from mathmill.retriever.loss import Batch
from mathmill.retriever.student import Student
from mathmill.training.engine import master_weights
from mathmill.training.loop import Run

_COUNTS = ("batches", "loss", "MRR", "tokens")  # for each source


@dataclass(frozen=True)
class Contrast:
    stream: PairStream
    scale: float
    run: Run
    anchors: Anchors | None = None
    section = "retriever.training"
    held_out = "pairs"

    def batches(self, steps: range) -> Iterator[Batch]:
        return (Batch.of(self.stream.batch(step)) for step in steps)

    def learn(self, engine: Any, batch: Batch) -> Tensor:
        ranks, count = self.run.ranks, self.run.division.accumulation
        parts, seeds = self._parts(count), torch.randint(2**31, (count,)).tolist()
        with torch.set_grad_enabled(count == 1):
            first = [_encode(engine, batch, *each) for each in zip(parts, seeds, strict=True)]
        vectors = self._shared(batch, parts, first, engine.module.encoder.width).requires_grad_()
        loss, mrr = batch.judge(vectors, self.scale)
        gradients, tokens = torch.autograd.grad(loss, vectors)[0], 0
        for part, seed, own in zip(parts, seeds, first, strict=True):
            own = own if count == 1 else _encode(engine, batch, part, seed)
            pull = self.anchors.gradients(batch, part) if self.anchors else 0
            # DeepSpeed averages over ranks and micro-batches, where these gradients should add up.
            engine.backward((own * (gradients[part] + pull)).sum() * ranks.count * count)
            engine.step()
            tokens += engine.module.tokens
        return self._counts(batch, loss.item(), mrr.item(), tokens, 1 / ranks.count)

    def validate(self, engine: Any, step: int) -> np.ndarray:
        student = engine.module
        totals = self.held_out_counts(student)
        if (score := self.measures(totals)["MRR"]) > student.best.get("score", -1):
            weights = student.weights(master_weights(engine))
            student.best = {"step": step, "score": score, "weights": weights}
        return totals

    @torch.no_grad()
    def held_out_counts(self, student: Student) -> np.ndarray:
        student.eval()
        counts = []
        for name in self.stream.validated:
            batch = Batch.of(self.stream.held_out(name))
            parts = [part for part in self._parts(1) if batch.texts[part]]
            own = [student(batch.texts[part]) for part in parts]
            vectors = self._shared(batch, parts, own, student.encoder.width)
            loss, mrr = batch.judge(vectors, self.scale)
            counts.append(self._counts(batch, loss.item(), mrr.item(), 0, 1))
        student.train()
        return self.run.ranks.broadcast(torch.stack(counts).sum(0).numpy())

    def measures(self, totals: np.ndarray) -> dict[str, float]:
        """Each source's mean reciprocal rank, and means weighted by the shares of the steps."""
        rows = zip(self.stream.shares, totals.reshape(-1, len(_COUNTS)), strict=True)
        means = {name: row[1:3] / row[0] for name, row in rows if row[0]}
        shares = [self.stream.shares[name] for name in means]
        loss, mrr = np.average(list(means.values()), axis=0, weights=shares).tolist()
        return {"loss": loss, "MRR": mrr} | {f"MRR {k}": float(it[1]) for k, it in means.items()}

    def tokens(self, totals: np.ndarray) -> float:
        return float(totals.reshape(-1, len(_COUNTS))[:, -1].sum())

    def summary(self, values: dict[str, float]) -> str:
        return f"loss {values['loss']:.3f}, mean reciprocal rank {values['MRR']:.3f}"

    def _parts(self, count: int) -> list[slice]:
        ranks = self.run.ranks
        return [slice(ranks.rank * count + n, None, ranks.count * count) for n in range(count)]

    def _shared(self, batch: Batch, parts: list[slice], own: list[Tensor], width: int) -> Tensor:
        """The vectors of all the batch's texts, from all ranks."""
        vectors = torch.zeros(len(batch.texts), width, device=self.run.ranks.device)
        for part, found in zip(parts, own, strict=True):
            vectors[part] = found.detach()
        return self.run.ranks.total(vectors)

    def _counts(self, batch: Batch, loss: float, mrr: float, tokens: int, share: float) -> Tensor:
        counts = torch.zeros(len(self.stream.shares), len(_COUNTS), dtype=torch.float64)
        row = list(self.stream.shares).index(batch.source)
        counts[row] = counts.new_tensor([share, share * loss, share * mrr, tokens])
        return counts.flatten()


def _encode(engine: Any, batch: Batch, part: slice, seed: int) -> Tensor:
    torch.manual_seed(seed)  # both passes over a part must drop the same units
    return engine(batch.texts[part])
