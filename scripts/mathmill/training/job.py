"""One rank's part in a pre-training job, from the files that go in to those that come out."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from mathmill.config.pretrain import Compute, Recipe
from mathmill.errors import InputError
from mathmill.files.atomic import atomic_path
from mathmill.files.checksums import checksum
from mathmill.files.history import write_history
from mathmill.model.architectures import longest_input
from mathmill.model.folders import set_input_format
from mathmill.model.heads import MathBert, load_mathbert, save_mathbert
from mathmill.model.vocabulary import Vocabulary
from mathmill.training.examples import ExampleStore
from mathmill.training.exports import Exports
from mathmill.training.loop import Run
from mathmill.training.pretraining import Pretraining, pretrain
from mathmill.training.ranks import join_ranks, keep_freed_memory
from mathmill.training.rewritten import TripleStream
from mathmill.training.sampling import MaskedStream

# The digest of the pre-training code of mathmill 0.1.0, whose checkpoints this code can continue.
_RELEASED_CODE = "f8e05dbe559a3b2a"


@dataclass(frozen=True)
class Files:
    start: Path
    train: Path
    validation: Path
    checkpoints: Path
    trained: Path
    history: Path
    subjects: Sequence[Path] = ()  # of the training papers and the validation papers, or neither
    triples: Path | None = None
    snapshots: Sequence[Path] = ()  # a folder for each of the recipe's


def run_job(files: Files, recipe: Recipe, code: str, compute: Compute, threads: int) -> None:
    keep_freed_memory()
    torch.set_num_threads(max(threads // max(compute.gpus, 1), 1))
    torch.manual_seed(recipe.seed)
    model, tokenizer = load_mathbert(files.start, recipe.objectives, recipe.training.dropout)
    _adopt_input_format(model, recipe)
    train, validation, triples = _streams(files, recipe, Vocabulary(tokenizer))
    with join_ranks(compute.ranks, compute.gpus) as ranks:
        folder = ranks.broadcast(
            _checkpoint_folder(files, recipe, code) if ranks.is_main else Path()
        )
        run = Run(recipe.training, compute, ranks, recipe.seed, folder)
        exports = Exports(model, tokenizer, recipe.snapshots, run)
        task = Pretraining(train, validation, run, triples)
        state = pretrain(model, task, recipe.boost, exports.after_step)
        if ranks.is_main:
            exports.publish(files.snapshots)
            with atomic_path(files.trained) as draft:
                save_mathbert(draft, model, tokenizer)
            write_history(files.history, state.history)


def _streams(
    files: Files, recipe: Recipe, words: Vocabulary
) -> tuple[MaskedStream, MaskedStream, TripleStream | None]:
    reading, objectives, seed = recipe.reading, recipe.objectives, recipe.seed
    subjects = [np.load(path, mmap_mode="r") for path in files.subjects] or [None, None]
    train, validation = (
        MaskedStream(ExampleStore(path), words, reading, objectives, seed, own)
        for path, own in zip((files.train, files.validation), subjects, strict=True)
    )
    if not files.triples:
        return train, validation, None
    triples = TripleStream(ExampleStore(files.triples), words, reading, objectives.rewrites, seed)
    return train, validation, triples


def _checkpoint_folder(files: Files, recipe: Recipe, code: str) -> Path:
    """Other data, settings or code name another folder, so they never meet a stale checkpoint."""
    data, settings = [files.start, files.train, files.validation], recipe.key()
    data += [*files.subjects, *filter(None, [files.triples])]
    folder = files.checkpoints / checksum(data, settings, code)
    if not folder.exists() and any(files.checkpoints.glob("*/step-*")):
        # The released code's run is taken over once, so that a later edit still starts again.
        released = files.checkpoints / checksum(data, settings, _RELEASED_CODE)
        if released.is_dir():
            released.rename(folder)
    return folder


def _adopt_input_format(model: MathBert, recipe: Recipe) -> None:
    wanted, longest = recipe.reading.layout.max_length, longest_input(model.stock)
    if wanted > longest:
        raise InputError(
            f"pretrain.layout.max_length is {wanted}, but the starting checkpoint has only "
            f"{longest} positions"
        )
    set_input_format(model.stock.config, recipe.reading)
