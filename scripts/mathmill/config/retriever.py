"""Settings of the retriever: its start, the pairs that it learns from, and its training."""

from typing import Annotated, Literal

from pydantic import (
    AfterValidator,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
)

from mathmill.config.base import Name, Section, Share
from mathmill.config.pretrain import Checkpoint, Training
from mathmill.config.sources import Source

START, RETRIEVER = "start", "retriever"  # as scored systems
PairKind = Literal["names", "rewrites", "premises", "titles", "questions", "benchmarks", "own"]


def _some_kind(weights: dict[PairKind, float]) -> dict[PairKind, float]:
    if not any(weights.values()):
        raise ValueError("at least one kind of pair needs a weight above 0")
    return weights


class Mining(Section):
    most: PositiveInt
    held_out: Annotated[int, Field(ge=2)]
    hard_negatives: Share


class Recipe(Section):
    """Every setting that the weights depend on, given the start and the pairs."""

    weights: Annotated[dict[PairKind, NonNegativeFloat], AfterValidator(_some_kind)]
    max_length: Annotated[int, Field(ge=8)]
    frozen_layers: NonNegativeInt
    boost: NonNegativeFloat
    scale: PositiveFloat
    anchor: NonNegativeFloat
    blends: Annotated[list[Annotated[float, Field(gt=0, le=1)]], Field(min_length=1)]
    training: Training


class Retriever(Recipe):
    scored: bool
    start: Checkpoint | None
    own_pairs: list[Source]
    left_out: list[Name]
    mining: Mining

    @property
    def systems(self) -> list[str]:
        return [START, RETRIEVER] if self.scored else []

    @property
    def recipe(self) -> Recipe:
        return Recipe(**{key: getattr(self, key) for key in Recipe.model_fields})
