"""Settings for premise selection."""

from typing import Annotated, Literal

from pydantic import Field, PositiveInt, field_validator

from mathmill.config.base import Name, Section, Share
from mathmill.config.finetuning import FineTuning

# The encoder that this workflow pre-trains.
MATHBERT = "mathbert"
_RESERVED = (MATHBERT, "mathmill", "popularity", "bm25", "tfidf", "pvdbow", "neighbours")
_BRIEF = FineTuning(
    steps=20, batch_size=8, learning_rate=1e-3, max_length=64, validate_every=10, patience=2
)


class Pools(Section):
    """The smaller sets of candidates that a query is also ranked among."""

    negatives: PositiveInt = 10
    sampled_queries: PositiveInt = 500
    categories: tuple[str, ...] = ("Number Theory", "Set Theory")


class Reranking(Section):
    first_stage: Literal["tfidf", "bm25"] = "tfidf"
    depth: Annotated[int, Field(ge=1, le=1000)] = 10


class Ranker(Section):
    """How the mathmill system learns to order its shortlists."""

    queries: Annotated[int, Field(ge=2)] = 6000
    networks: PositiveInt = 1
    uncited_bonus: Annotated[float, Field(ge=0, allow_inf_nan=False)] = 0.7


class Premises(Section):
    encoders: dict[Name, Annotated[str, Field(min_length=1)]] = Field(default_factory=dict)
    recommender_encoder: Name = MATHBERT
    validation_share: Annotated[float, Field(gt=0, lt=1)] = 0.2
    near_copy: Share = 0.8
    run_depth: dict[Name, Annotated[int, Field(ge=1, le=1000)]] = Field({"proofwiki": 100})
    pools: Pools = Pools()
    reranking: Reranking = Reranking()
    ranker: Ranker = Ranker()
    biencoder: FineTuning = _BRIEF
    pairwise: FineTuning = _BRIEF

    @field_validator("encoders")
    @classmethod
    def _names_are_free(cls, encoders: dict[str, str]) -> dict[str, str]:
        for name in encoders:
            if name.split("-")[0] in _RESERVED or name.endswith("-pairwise"):
                raise ValueError(f"{name!r} clashes with the name of a built-in system")
        return encoders
