"""How a model's input is laid out, and what pre-training asks of it.

These are plain dataclasses, because the model must import where pydantic is not installed.
"""

from dataclasses import dataclass, replace
from math import inf
from typing import Literal

# Table 5 of MathBERT: whether each variant reads the context and the operator tree.
VARIANTS = {
    "full": {"context": True, "tree": True},
    "no-opt": {"context": True, "tree": False},
    "no-context": {"context": False, "tree": True},
    "formula-only": {"context": False, "tree": False},
}


def _check_shares(section: object, *names: str, zero: bool) -> None:
    for name in names:
        value = getattr(section, name)
        if not 0 <= value <= 1 or (value == 0 and not zero):
            lowest = "from 0 to" if zero else "above 0 and at most"
            raise ValueError(f"{name} should be {lowest} 1, not {value}")


@dataclass(frozen=True)
class Layout:
    max_length: int = 256
    truncation: Literal["budget", "tail"] = "budget"
    formula_share: float = 0.3
    node_share: float = 0.25
    node_positions: Literal["shared", "traversal"] = "shared"
    node_segment: bool = True

    def __post_init__(self) -> None:
        if self.max_length < 16:
            raise ValueError(f"max_length should be at least 16, not {self.max_length}")
        _check_shares(self, "formula_share", "node_share", zero=False)
        if self.formula_share + self.node_share >= 1:
            raise ValueError("formula_share and node_share together leave no room for the context")


@dataclass(frozen=True)
class InputFormat:
    """A layout, and which parts beside the formula a model reads."""

    layout: Layout = Layout()
    context: bool = True
    tree: bool = True


@dataclass(frozen=True)
class Objectives:
    masked_tokens: float = 0.15
    mask_nodes: bool = True
    swapped_contexts: float = 0.5
    same_paper: float = 0.5
    cut_nodes: float = 0.15
    scale_edge_scores: bool = True
    self_pairs: bool = False
    reduction: Literal["mean", "sum"] = "mean"
    # The rest are not the paper's, and 0 leaves each out.
    formulas_alone: float = 0
    subjects: float = 0
    rewrites: int = 0

    def __post_init__(self) -> None:
        _check_shares(self, "masked_tokens", "swapped_contexts", "cut_nodes", zero=False)
        _check_shares(self, "same_paper", "formulas_alone", zero=True)
        for name in ("subjects", "rewrites"):
            if not 0 <= getattr(self, name) < inf:
                raise ValueError(f"{name} should be 0 or more, not {getattr(self, name)}")

    def of_the_paper(self) -> "Objectives":
        return replace(self, formulas_alone=0, subjects=0, rewrites=0)
