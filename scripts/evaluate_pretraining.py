"""Score a model at the paper's objectives on the test papers, before and after pre-training."""

from pathlib import Path

import numpy as np
import torch

from mathmill.benchmarks.pretrain import accuracies, chances, tally_papers
from mathmill.config.pretrain import Recipe
from mathmill.evaluation.rows import write_scores
from mathmill.model.heads import load_mathbert
from mathmill.model.vocabulary import Vocabulary
from mathmill.training.examples import ExampleStore
from mathmill.training.finetune import best_device
from mathmill.training.sampling import MaskedStream


def main(
    start: Path,
    trained: Path,
    test: Path,
    recipe: Recipe,
    variant: str,
    examples: int,
    scores: Path,
) -> None:
    objectives = recipe.objectives.of_the_paper()

    def tally(folder: Path) -> np.ndarray:
        torch.manual_seed(recipe.seed)
        model, tokenizer = load_mathbert(folder, objectives)
        store, words = ExampleStore(test), Vocabulary(tokenizer)
        stream = MaskedStream(store, words, recipe.reading, objectives, recipe.seed)
        return tally_papers(model.to(best_device()), stream, examples)

    before, after = tally(start), tally(trained)
    rows = [*accuracies(after, "mathbert", variant), *accuracies(before, "start", variant)]
    write_scores(scores, [*rows, *chances(after, variant)])
