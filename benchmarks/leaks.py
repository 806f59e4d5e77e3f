"""How much each shortcut in the paper's set-up inflates accuracy at the pre-training objectives.

    python benchmarks/leaks.py results/cpu --gpus 1

Trains on a finished run's examples with the paper's three objectives, once as they are and once
with each shortcut open, on equal budgets. Prints the last accuracies on validation papers.
"""

import argparse
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from mathmill.config.loading import load_settings
from mathmill.config.overrides import user_settings
from mathmill.files.history import read_history
from mathmill.jobs.environment import prepare_jobs
from mathmill.jobs.script import command

SHORTCUTS = {
    "none": [],
    "masked tokens readable from nodes": ["pretrain.objectives.mask_nodes=false"],
    "edges readable from positions": ["pretrain.layout.node_positions=traversal"],
    "wrong contexts from other papers only": ["pretrain.objectives.same_paper=0"],
}
THE_PAPERS = [
    *(f"pretrain.objectives.{name}=0" for name in ("formulas_alone", "subjects", "rewrites")),
    *("pretrain.boost=1", "pretrain.snapshots=[]", "pretrain.training.steps=1000"),
]
MEASURES = ("mlm_accuracy", "formula_mlm_accuracy", "ccp_accuracy", "msp_accuracy")


def train(run: Path, assignments: list[str]) -> dict[str, Any]:
    settings = load_settings(user_settings([], assignments, run.name))
    with tempfile.TemporaryDirectory() as scratch:
        flags = {
            "start": run / "pretrain/start",
            "train": run / "pretrain/examples/train.arrow",
            "validation": run / "pretrain/examples/validation.arrow",
            "checkpoints": Path(scratch, "checkpoints"),
            "trained": Path(scratch, "trained"),
            "history": Path(scratch, "history.json"),
            "recipe": settings.pretrain.recipe("full", settings.seed),
            "compute": settings.compute,
            "code": "benchmark",
            "threads": 2,
        }
        prepare_jobs()
        subprocess.run(command("pretrain_encoder", Path(scratch), **flags), check=True)
        return read_history(Path(scratch, "history.json"))[-1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path, help="results/<preset>")
    parser.add_argument("--gpus", type=int, default=0)
    parser.add_argument("--at-once", type=int, default=1, help="trainings side by side")
    parser.add_argument("--config", nargs="*", default=[], help="settings, as in mathmill run")
    options = parser.parse_args()
    common = [f"compute.gpus={options.gpus}", "pretrain.training.validation_examples=8000"]
    common += ["pretrain.training.validate_every=1000000", *THE_PAPERS, *options.config]
    with ThreadPoolExecutor(options.at_once) as pool:
        rows = list(pool.map(lambda more: train(options.run, common + more), SHORTCUTS.values()))
    print("shortcut", *MEASURES, sep="\t")
    for name, row in zip(SHORTCUTS, rows, strict=True):
        print(name, *(f"{row[measure]:.3f}" for measure in MEASURES), sep="\t")


if __name__ == "__main__":
    main()
