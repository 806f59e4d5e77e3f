"""One rank's part in training the retriever, from its start to the weights that are kept."""

import logging
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from mathmill.config.pretrain import Compute
from mathmill.config.retriever import Recipe
from mathmill.errors import InputError
from mathmill.files.checksums import checksum
from mathmill.files.history import History, write_history
from mathmill.model.sentence import SentenceEncoder
from mathmill.retriever.anchors import Anchors
from mathmill.retriever.batches import PairStream
from mathmill.retriever.contrast import Contrast
from mathmill.retriever.student import Student, Weights, blend
from mathmill.training.engine import start_engine
from mathmill.training.loop import Run, train
from mathmill.training.ranks import join_ranks, keep_freed_memory

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Files:
    start: Path
    pairs: Path
    checkpoints: Path
    trained: Path
    history: Path


def run_job(
    files: Files, recipe: Recipe, seed: int, code: str, compute: Compute, threads: int
) -> None:
    if recipe.training.batch_size < compute.ranks:
        raise InputError(f"retriever.training.batch_size is less than the {compute.ranks} ranks")
    keep_freed_memory()
    torch.set_num_threads(max(threads // max(compute.gpus, 1), 1))
    stream = PairStream(files.pairs, recipe, seed)
    student = Student(SentenceEncoder.load(files.start), recipe)
    start = student.weights({})
    # Other data, settings or code name another folder, so they never meet a stale checkpoint.
    read = [*sorted(filter(Path.is_file, files.start.rglob("*"))), files.pairs]
    name = checksum(read, recipe.model_dump_json(exclude={"blends"}), str(seed), code)
    with join_ranks(compute.ranks, compute.gpus) as ranks:
        run = Run(recipe.training, compute, ranks, seed, files.checkpoints / name)
        task = Contrast(stream, recipe.scale, run, Anchors.of(files.start, recipe, ranks.device))
        history = train(engine_of(student, recipe, run), task, run).history
        kept = _best_blend(student, start, task, history, recipe.blends)
        if ranks.is_main:
            encoder = SentenceEncoder.load(files.start)  # frozen weights may have been rounded
            blend(encoder, start, student.best["weights"], kept["blend"])
            encoder.save(files.trained)
            write_history(files.history, [*history, kept])


def engine_of(student: Student, recipe: Recipe, run: Run) -> Any:
    words = student.to(run.ranks.device).encoder.input_embeddings.weight
    boosts: dict[torch.Tensor, float] = {words: recipe.boost} if recipe.boost else {}
    return start_engine(student.train(), run.training, run.division, run.ranks.device, boosts)


def _best_blend(
    student: Student, start: Weights, task: Contrast, history: History, blends: list[float]
) -> dict[str, Any]:
    """The row of what is kept. The start wins unless something validates better."""
    validated = {row["step"]: row for row in history if row["split"] == "validation"}
    step, rows = student.best["step"], [validated[0] | {"blend": 0.0}]
    for share in sorted(blends) if step else ():
        row = validated[step]
        if share < 1:
            blend(student.encoder, start, student.best["weights"], share)
            row = row | task.measures(task.held_out_counts(student))
        rows.append(row | {"blend": share})
    kept = max(rows, key=lambda row: row["MRR"]) | {"split": "kept"}
    if task.run.ranks.is_main:
        for row in rows:
            log.info("%.2f of the way to step %d: %s", row["blend"], step, task.summary(row))
        if not kept["blend"]:
            log.warning("nothing validated better than the start, whose weights are kept")
    return kept
