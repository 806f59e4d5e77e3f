"""Settings for pre-training: those that shape the model, and those that only place the job."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import (
    AfterValidator,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    model_validator,
)

from mathmill.config.base import Section, Share
from mathmill.config.layout import VARIANTS, InputFormat, Layout, Objectives

SNAPSHOT = "mathbert-step-"  # and its step: a snapshot's name as a system
_SCRATCH_POSITIONS = 512


def _hub_name_or_folder(name: str) -> str:
    folder = Path(name).expanduser()
    if folder.is_dir():
        if not (folder / "config.json").is_file():
            raise ValueError(f"{folder} holds no config.json, so it is not a model folder")
        return str(folder)
    if name.startswith((".", "/", "~", "results/")) or name.count("/") > 1 or " " in name:
        raise ValueError(f"no such folder: {folder}")
    return name


Checkpoint = Annotated[str, Field(min_length=1), AfterValidator(_hub_name_or_folder)]


class Scratch(Section):
    layers: PositiveInt
    width: PositiveInt
    heads: PositiveInt
    word_pieces: Annotated[int, Field(ge=100)]

    @model_validator(mode="after")
    def _heads_divide_width(self) -> Self:
        if self.width % self.heads:
            raise ValueError(f"width ({self.width}) should be a multiple of heads ({self.heads})")
        return self


class MathVocabulary(Section):
    tokens: NonNegativeInt
    nodes: NonNegativeInt
    min_papers: PositiveInt


class Training(Section):
    steps: PositiveInt
    batch_size: PositiveInt
    learning_rate: PositiveFloat
    warm_up: Share
    weight_decay: NonNegativeFloat
    clip: PositiveFloat
    dropout: Annotated[float, Field(ge=0, lt=1)]
    precision: Literal["auto", "fp32", "bf16", "fp16"]
    zero: Annotated[int, Field(ge=0, le=2)]
    validate_every: PositiveInt
    validation_examples: PositiveInt


class Recipe(Section):
    """Every setting that the weights of one variant depend on, given its start and its data."""

    reading: InputFormat
    objectives: Objectives
    training: Training
    seed: int
    boost: float = 1
    snapshots: tuple[int, ...] = ()

    def key(self) -> str:
        """Names its checkpoints. With none of our additions, it is what version 0.1.0 wrote."""
        if self.objectives != self.objectives.of_the_paper() or self.boost != 1 or self.snapshots:
            return self.model_dump_json()
        ours = {"formulas_alone", "subjects", "rewrites"}
        return self.model_dump_json(exclude={"objectives": ours, "boost": True, "snapshots": True})


class Pretrain(Section):
    keep: bool
    start: Checkpoint | None
    scratch: Scratch
    vocabulary: MathVocabulary
    layout: Layout
    objectives: Objectives
    boost: PositiveFloat
    training: Training
    snapshots: list[PositiveInt]
    test_examples: PositiveInt

    @model_validator(mode="after")
    def _fits_the_positions(self) -> Self:
        if self.start is None and self.layout.max_length > _SCRATCH_POSITIONS:
            raise ValueError(f"layout.max_length should be at most {_SCRATCH_POSITIONS}")
        return self

    def recipe(self, variant: str, seed: int) -> Recipe:
        """A subject comes from the contexts, so a variant that reads none learns none."""
        reading = InputFormat(self.layout, **VARIANTS[variant])
        on_the_way = {step for step in self.snapshots if step < self.training.steps}
        return Recipe(
            reading=reading,
            objectives=self.objectives if reading.context else replace(self.objectives, subjects=0),
            training=self.training,
            seed=seed,
            boost=self.boost,
            snapshots=tuple(sorted(on_the_way)) if variant == "full" else (),
        )


class Compute(Section):
    """Changing any of these reruns nothing."""

    nodes: PositiveInt
    gpus: NonNegativeInt
    gpu_partition: str | None
    threads: PositiveInt
    micro_batch_size: PositiveInt
    memory_mb: PositiveInt
    minutes: PositiveInt
    checkpoint_minutes: PositiveFloat
    checkpoints_kept: PositiveInt
    compile: bool = False

    @model_validator(mode="after")
    def _saves_within_the_limit(self) -> Self:
        if self.checkpoint_minutes >= self.minutes:
            raise ValueError(f"checkpoint_minutes should be less than minutes ({self.minutes})")
        return self

    @property
    def ranks(self) -> int:
        return self.nodes * max(self.gpus, 1)
