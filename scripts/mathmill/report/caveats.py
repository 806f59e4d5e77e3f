"""What a reader must know before trusting a score. Tables, figures and the page all say it."""

import re
from collections.abc import Collection, Iterator

from mathmill.report.estimates import Protocol

SAMPLE = "The sample preset only shows that every stage runs: its scores mean nothing."
TOO_FEW = (
    "A score on fewer than six queries, questions or papers has no interval and no p-value,"
    " because so few cannot be resampled."
)
ONE_SEED = (
    "The scores are from one seed, so a gap between two trained models does not show that one"
    " kind of training is better."
)
_TUNED = (
    "The structure engine's weights, and those of its fusion in mathmill, were tuned on"
    " NTCIR-12's topics, so their scores there may be a little high."
)
_MEMORY = (
    "General encoders may have seen Stack Exchange in training, so on collections drawn from it"
    " their scores may be partly memory."
)
_START = "The starting model is the retriever before its training."
_JUDGED = (
    "Ranking only the judged documents is easy: even a random order scores high, and the scores"
    " do not compare with those of a search of the whole collection."
)
_TRAINING = re.compile(r"untrained|start|retriever|(math)?bert(-.*)?")


def is_training(system: str) -> bool:
    """Whether it is one of the systems that stand for a kind of training of an encoder."""
    return bool(_TRAINING.fullmatch(system))


def caveats(
    protocols: Collection[Protocol], systems: Collection[str], encoders: Collection[str]
) -> Iterator[str]:
    tuned = any(system == "structure" or system.startswith("mathmill") for system in systems)
    if tuned and any(protocol.task == "search" for protocol in protocols):
        yield _TUNED
    if any(protocol.setting == "judged documents" for protocol in protocols):
        yield _JUDGED
    if {"start", "retriever"} <= set(systems):
        yield _START
    if set(systems) & set(encoders) and any(it.task == "retrieval" for it in protocols):
        yield _MEMORY
