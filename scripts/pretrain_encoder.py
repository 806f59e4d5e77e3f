"""Pre-train one variant of MathBERT, resuming from its newest checkpoint."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from mathmill.config.pretrain import Compute, Recipe
from mathmill.jobs.launch import become_rank


def main(
    start: Path,
    train: Path,
    validation: Path,
    checkpoints: Path,
    trained: Path,
    history: Path,
    recipe: Recipe,
    code: str,
    compute: Compute,
    threads: int,
    seen: Path | None = None,
    subjects: Sequence[Path] = (),
    triples: Path | None = None,
    snapshots: Sequence[Path] = (),
) -> None:
    become_rank(compute, threads)
    from mathmill.training.job import Files, run_job  # launchers need not wait for torch

    files = Files(
        start, train, validation, checkpoints, trained, history, subjects, triples, snapshots
    )
    run_job(files, recipe, code, compute, threads)
    if seen and os.environ.get("RANK", "0") == "0":
        for folder in (trained, *snapshots):
            shutil.copyfile(seen, folder / seen.name)
