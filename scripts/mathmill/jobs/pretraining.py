"""The jobs that lead from the corpus to pre-trained models."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from mathmill.config.layout import VARIANTS, Objectives
from mathmill.config.pretrain import SNAPSHOT, Compute
from mathmill.config.settings import Settings
from mathmill.errors import InputError
from mathmill.jobs.corpus import corpus_files
from mathmill.jobs.digest import code_digest
from mathmill.jobs.job import Job, Paths
from mathmill.jobs.keeping import made_with, without_kept
from mathmill.jobs.resources import rising
from mathmill.jobs.site import site
from mathmill.jobs.sources import local_model

_SPLITS = ("train", "validation")
# A million triples take an hour to draw, and a longer run repeats them.
_FEWEST_TRIPLES, _MOST_TRIPLES = 100, 1_000_000


def variants(settings: Settings) -> list[str]:
    if not settings.sources.arxiv:
        return []
    return list(VARIANTS) if settings.ablations else ["full"]


def pretraining_jobs(settings: Settings, results: Path) -> list[Job]:
    """For the seed of `settings`. The corpus is in `results`, since all seeds share it."""
    corpus = corpus_files(results)
    start = [*_start(settings, corpus), *_subjects_and_triples(settings, corpus["train"])]
    models = [[_training(settings, name), *_export(settings, name, results)] for name in VARIANTS]
    if settings.pretrain.keep:
        return without_kept(start, models, settings.corpus.shares)
    return [*start, *(job for jobs in models for job in jobs)]


def _start(settings: Settings, corpus: dict[str, Path]) -> Iterator[Job]:
    base, start = settings.results / "pretrain/base", settings.results / "pretrain/start"
    pretrain, seed = settings.pretrain, {"seed": settings.seed}
    resources = {"mem_mb": rising(4000), "runtime": rising(240)}
    checkpoint = _checkpoint(pretrain.start, corpus["train"].parents[1])
    first = partial(Job, folders={"base": base}, resources=resources)
    if checkpoint:
        yield first("prepare_training:fetch_checkpoint", {"checkpoint": checkpoint}, arguments=seed)
    else:
        script, scratch = "prepare_training:initialise_checkpoint", {"settings": pretrain.scratch}
        yield first(script, {"corpus": corpus["train"]}, arguments={**scratch, **seed})
    yield Job(
        "prepare_training:extend_vocabulary",
        {"base": base, "corpus": corpus["train"]},
        folders={"start": start},
        arguments={"settings": pretrain.vocabulary, **seed},
        resources=resources,
    )
    yield Job(
        "list_seen_papers",
        {"checkpoint": checkpoint, "train": corpus["train"], "test": corpus["test"]},
        {"seen": start.with_name("papers_seen.txt")},
    )
    yield Job(
        "prepare_training:tokenise_examples",
        {"start": start, "corpus": list(corpus.values())},
        {"examples": [start.with_name("examples") / f"{split}.arrow" for split in corpus]},
        resources=resources,
    )


def _subjects_and_triples(settings: Settings, train: Path) -> Iterator[Job]:
    folder, pretrain = settings.results / "pretrain", settings.pretrain
    start, made = {"start": folder / "start"}, _further_inputs(folder, pretrain.objectives)
    resources = {"mem_mb": rising(4000), "runtime": rising(240)}
    if "subjects" in made:
        examples = [folder / f"examples/{split}.arrow" for split in _SPLITS]
        inputs: dict[str, Paths] = {**start, "examples": examples}
        outputs = {"subjects": made["subjects"]}
        yield Job("prepare_training:find_subjects", inputs, outputs, resources=resources)
    if "triples" in made:
        count = min(pretrain.training.steps * pretrain.objectives.rewrites, _MOST_TRIPLES)
        yield Job(
            "prepare_training:draw_triples",
            {**start, "corpus": train},
            {"triples": made["triples"]},
            arguments={"count": max(count, _FEWEST_TRIPLES), "seed": settings.seed},
            resources=resources,
        )


def _further_inputs(folder: Path, objectives: Objectives) -> dict[str, Paths]:
    subjects = {"subjects": [folder / f"subjects/{split}.npy" for split in _SPLITS]}
    triples = {"triples": folder / "examples/triples.arrow"}
    return {**(subjects if objectives.subjects else {}), **(triples if objectives.rewrites else {})}


def snapshots(settings: Settings) -> dict[str, Path]:
    """The models written on the way, by their names as systems. A kept model has only its own."""
    wanted, trained = _snapshots(settings, "full"), settings.results / "pretrain/full/trained"
    if settings.pretrain.keep and trained.exists():
        return {name: path for name, path in wanted.items() if made_with(trained, path)}
    return wanted


def _snapshots(settings: Settings, variant: str) -> dict[str, Path]:
    folder = settings.results / "pretrain" / variant
    steps = settings.pretrain.recipe(variant, settings.seed).snapshots
    return {f"{SNAPSHOT}{step}": folder / "snapshots" / str(step) for step in steps}


def _checkpoint(name: str | None, results: Path) -> Path | None:
    """A run relinks its own results, so a start among them would be another one each time."""
    if name and (Path(name).parent.resolve() / Path(name).name).is_relative_to(results.resolve()):
        raise InputError(
            f"pretrain.start: {name} is a result of this experiment, which would then start from "
            "itself. Give the new one a name of its own, as in --config name=continued."
        )
    return local_model(name) if name else None


def _training(settings: Settings, variant: str) -> Job:
    folder, compute = settings.results / "pretrain", settings.compute
    examples = {split: folder / f"examples/{split}.arrow" for split in _SPLITS}
    memory = rising(compute.memory_mb, most=2 * compute.memory_mb)
    recipe = settings.pretrain.recipe(variant, settings.seed)
    return Job(
        "pretrain_encoder",
        {"start": folder / "start", "seen": folder / "papers_seen.txt", **examples}
        | _further_inputs(folder, recipe.objectives),
        {"history": folder / variant / "history.json"},
        {
            "snapshots": list(_snapshots(settings, variant).values()),
            "trained": folder / variant / "trained",
        },
        {"recipe": recipe},
        {
            "compute": compute,
            "checkpoints": folder / variant / "checkpoints",
            "code": code_digest("pretrain_encoder"),
        },
        label=variant,
        resources={**placement(compute), "mem_mb": memory, "runtime": compute.minutes},
        threads=compute.threads,
    )


def _export(settings: Settings, variant: str, results: Path) -> Iterator[Job]:
    """Tasks read the weights before export, so that a new model card reruns none of them."""
    folder, pretrain = settings.results / "pretrain", settings.pretrain
    trained, scores = folder / variant / "trained", folder / variant / "scores.tsv"
    recipe = pretrain.recipe(variant, settings.seed)
    yield Job(
        "evaluate_pretraining",
        {"start": folder / "start", "trained": trained, "test": folder / "examples/test.arrow"},
        {"scores": scores},
        arguments={"recipe": recipe, "variant": variant, "examples": pretrain.test_examples},
        label=variant,
        resources={**one_gpu(settings.compute), "mem_mb": rising(6000)},
    )
    yield Job(
        "export_model",
        {"trained": trained, "corpus": results / "corpus/statistics.json", "scores": scores},
        folders={"model": settings.results / "models" / variant},
        arguments={"variant": variant, "settings": card_settings(settings)},
        label=variant,
    )


def placement(compute: Compute) -> dict[str, Any]:
    """Resources from which Slurm's executor makes one task on each node, with all its GPUs."""
    resources = _gpus(compute, compute.gpus)
    if compute.nodes > 1:
        # `mpi` leaves srun to the script; the executor refuses it for a single task.
        resources |= {"tasks": compute.nodes, "mpi": "srun"}
    return resources | {"nodes": compute.nodes}


def one_gpu(compute: Compute) -> dict[str, Any]:
    """Resources for a job that runs a model in one process."""
    return _gpus(compute, 1)


def _gpus(compute: Compute, count: int) -> dict[str, Any]:
    if not compute.gpus:
        return {}
    partition = {"slurm_partition": compute.gpu_partition} if compute.gpu_partition else {}
    # Without `tasks_per_gpu=0` the executor starts a task for each GPU.
    return {"gres": site().gres(count), "tasks_per_gpu": 0, **partition}


def card_settings(settings: Settings) -> dict[str, Any]:
    return settings.model_dump(
        mode="json",
        include={
            "preset": True,
            "seed": True,
            "extraction": True,
            "corpus": {"shares"},
            "pretrain": True,
        },
        exclude={"pretrain": {"keep"}},
    )
