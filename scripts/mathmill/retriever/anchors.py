"""A second term of the loss, which keeps some texts where the start puts them.

A sentence encoder has learnt names and questions from far more text than our pairs hold. If a name
stays in place, its formula must move to it, and so comes near other names for the same thing.
Rewrites teach that letters do not matter, which unchecked would erase what `E = mc^2` means.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import torch
from torch import Tensor

from mathmill.config.retriever import Recipe
from mathmill.model.sentence import SentenceEncoder
from mathmill.retriever.loss import Batch
from mathmill.retriever.student import Student

# The roles whose texts are anchored, by kind of pair.
_ANCHORED = {
    "names": ("query",),
    "titles": ("query",),
    "rewrites": ("query",),
    "questions": ("query", "document"),
}


@dataclass(frozen=True)
class Anchors:
    """Each anchored text costs `weight` times its cosine distance, over the number of pairs."""

    start: Student
    weight: float

    @classmethod
    def of(cls, start: Path, recipe: Recipe, device: torch.device) -> Self | None:
        if not recipe.anchor:
            return None
        return cls(Student(SentenceEncoder.load(start), recipe).to(device).eval(), recipe.anchor)

    @torch.no_grad()
    def gradients(self, batch: Batch, part: slice) -> Tensor:
        """Of that cost, by the unit vectors of a part of the batch."""
        texts, roles = batch.texts[part], _ANCHORED.get(batch.source.partition("/")[0], ())
        encoder = self.start.encoder
        gradients = torch.zeros(len(texts), encoder.width, device=encoder.device)
        if rows := [row for row, (_, role) in enumerate(texts) if role in roles]:
            places = self.start([texts[row] for row in rows])
            gradients[rows] = -self.weight / len(batch.ignored) * places
        return gradients
