"""What pre-training counts for each example, and the losses and accuracies that the counts give."""

import numpy as np

COUNTS = (
    *("mlm_loss", "mlm_right", "masked", "formula_right", "formula_masked"),
    *("ccp_loss", "ccp_right", "contexts", "swapped"),
    *("msp_loss", "pairs", "msp_right", "msp_chance", "cut"),
    *("subject_loss", "subjects"),
    *("rewrite_loss", "rewrite_right", "triples"),
    "tokens",
)
# Each measure is one count over another.
MEASURES = {
    "mlm_loss": ("mlm_loss", "masked"),
    "ccp_loss": ("ccp_loss", "contexts"),
    "msp_loss": ("msp_loss", "pairs"),
    "mlm_accuracy": ("mlm_right", "masked"),
    "formula_mlm_accuracy": ("formula_right", "formula_masked"),
    "ccp_accuracy": ("ccp_right", "contexts"),
    "msp_accuracy": ("msp_right", "cut"),
    "subject_loss": ("subject_loss", "subjects"),
    "rewrite_loss": ("rewrite_loss", "triples"),
    "rewrite_accuracy": ("rewrite_right", "triples"),
}


def count(totals: np.ndarray, name: str) -> float:
    return float(totals[COUNTS.index(name)])


def measures(totals: np.ndarray) -> dict[str, float]:
    """The measures of summed counts, less those of objectives that had nothing to count."""
    return {
        name: count(totals, part) / count(totals, whole)
        for name, (part, whole) in MEASURES.items()
        if count(totals, whole)
    }
