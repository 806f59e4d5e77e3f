"""Premise selection: a benchmark for each dataset that has a source, and its systems."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

from mathmill.benchmarks.settings import ALL, SAMPLED
from mathmill.config.premises import MATHBERT
from mathmill.config.settings import Settings
from mathmill.errors import InputError
from mathmill.files.trec import RUN_DEPTH
from mathmill.jobs.job import Job
from mathmill.jobs.plans import RETRIEVAL, BenchmarkPlan, Group, Layout, SystemPlan
from mathmill.jobs.resources import rising
from mathmill.jobs.sources import folder_files, local, local_model
from mathmill.jobs.vectors import cosine, embedding_jobs, ranking_encoders, vectors_of

SPLITS = ("train", "dev", "test")
_USES = "mathmill.benchmarks.premises.protocols:Premises"
# What a file is for, from its name. A file that the user compressed counts too.
_ROLES = {
    "star": r"neg_1_(statements|train|dev|test)",
    "nlps": r"(statements|kb|knowledge_base|train|dev|test)(?:_set)?",
}
_TOKENISATIONS = ("expressions", "symbols", "characters")
_PVDBOW_SIZES = (50, 100, 200)


@dataclass(frozen=True)
class Source:
    reader: str
    files: dict[str, Path]  # by role
    splits: tuple[str, ...]  # training first
    jobs: tuple[Job, ...] = ()  # those that make the files


def plan(settings: Settings, mathbert: Path | None, entries: Path) -> Iterator[BenchmarkPlan]:
    """`entries` is the table rebuilt from the dump."""
    own = settings.premises
    for name, source in sources(settings, entries).items():
        out, runs = settings.results / "premises" / name, settings.results / "runs/premises" / name
        inputs = {"dataset": out / "dataset.parquet"}
        build = Job(
            "build_collection:build_premise_dataset",
            inputs={"files": source.files},
            outputs={**inputs, "statistics": out / "statistics.json"},
            arguments={"name": name, "reader": source.reader, "splits": source.splits},
            label=name,
            resources={"mem_mb": rising(2000)},
        )
        exports = {split: runs / split / "{system}.run" for split in source.splits[1:]}
        layout = Layout(out / "systems/{system}", out / "rankings/{system}.parquet", exports)
        protocol = {"validation_share": own.validation_share, "seed": settings.seed}
        protocol |= {"near_copy": 0, "run_depth": own.run_depth.get(name, RUN_DEPTH)}
        group = Group(layout, _systems(settings, mathbert, out), protocol)
        params = {"sampling": own.pools, "near_copy": own.near_copy}
        jobs = [
            *source.jobs,
            build,
            *embedding_jobs(settings, out, _USES, {}, inputs, _encoders(settings)),
        ]
        yield BenchmarkPlan("premises", name, _USES, params, inputs, [group], out, {}, jobs)


def _encoders(settings: Settings) -> dict[str, Path]:
    own = {name: local_model(source) for name, source in settings.premises.encoders.items()}
    return own | ranking_encoders(settings)


def sources(settings: Settings, entries: Path) -> dict[str, Source]:
    given, found = settings.sources, {}
    if given.proofwiki:
        found["proofwiki"] = Source("proofwiki", {"file": entries}, SPLITS)
    if given.star:
        names = [f"neg_1_{role}.json" for role in ("statements", *SPLITS)]
        found["star"] = _folder("star", given.star, names)
    if given.nlps:
        texts = "kb" if given.nlps.rstrip("/").endswith("/output") else "statements"
        found["nlps"] = _folder("nlps", given.nlps, [f"{role}.json" for role in (texts, *SPLITS)])
    if given.naturalproofs:
        files = {"file": Path(local(given.naturalproofs))}
        found["naturalproofs"] = Source("naturalproofs", files, ("train", "valid", "test"))
    for name, paths in (given.latex or {}).items():
        if name in found:
            raise InputError(f"sources.latex: {name!r} is the name of another premise dataset")
        found[name] = _project(settings, name, paths)
    return found


def _project(settings: Settings, name: str, paths: list[str]) -> Source:
    entries = settings.results / "premises" / name / "entries.parquet"
    job = Job(
        "build_collection:read_latex_project",
        {"paths": [Path(local(path)) for path in paths]},
        {"entries": entries},
        arguments={"settings": settings.graph, "seed": settings.seed},
        label=name,
    )
    return Source("proofwiki", {"file": entries}, SPLITS, (job,))


def _folder(name: str, source: str, expected: list[str]) -> Source:
    files: dict[str, Path] = {}
    for file in map(Path, folder_files(source, expected)):
        if found := re.fullmatch(rf"{_ROLES[name]}\.json(\.(gz|bz2|xz))?", file.name):
            files.setdefault(found[1].replace("knowledge_base", "kb"), file)
    splits = tuple(split for split in SPLITS if split in files)
    if "train" not in splits or not {"statements", "kb"} & set(files):
        raise InputError(f"sources.{name}: {source} needs {expected[0]} and {expected[1]}")
    return Source(name, files, splits)


def _systems(settings: Settings, mathbert: Path | None, out: Path) -> dict[str, SystemPlan]:
    own = settings.premises
    systems = {
        "popularity": SystemPlan(f"{RETRIEVAL}controls:Popularity"),
        "bm25": SystemPlan(f"{RETRIEVAL}bm25:Bm25", {"repeats": False}),
        "neighbours": SystemPlan(f"{RETRIEVAL}tfidf:Neighbours", {"longest": 2}),
        **_paper_baselines(settings),
        **{name: cosine(settings, out, name) for name in _encoders(settings)},
        **_encoder_systems(settings, mathbert),
        "mathmill": _recommender(settings, out),
    }
    if own.recommender_encoder == MATHBERT and not mathbert:
        del systems["mathmill"]
    return systems


def _recommender(settings: Settings, out: Path) -> SystemPlan:
    """An encoder that every benchmark scores is read as it is. Any other is fine-tuned first."""
    name, as_they_are = settings.premises.recommender_encoder, ranking_encoders(settings)
    params = {"settings": settings.premises.ranker, "seed": settings.seed}
    uses = f"{RETRIEVAL}recommender.system:Recommender"
    plan = SystemPlan(uses, params, baselines=["tfidf"], folder=out / "recommender")
    if name not in as_they_are:
        return replace(plan, members={"biencoder": name})
    inputs = {"vectors": vectors_of(settings, out, name), "encoder": as_they_are[name]}
    params |= {"max_length": settings.retrieval.max_length}
    return replace(plan, params=params, inputs=inputs, baselines=["tfidf", name])


def _paper_baselines(settings: Settings) -> dict[str, SystemPlan]:
    """The paper's best variant of each has the plain name."""
    plans = {}
    for tokens in _TOKENISATIONS:
        name = "tfidf" if tokens == "symbols" else f"tfidf-{tokens}"
        plans[name] = SystemPlan(f"{RETRIEVAL}tfidf:Tfidf", {"tokenisation": tokens})
    for tokens, size in product(_TOKENISATIONS, _PVDBOW_SIZES):
        name = "pvdbow" if (tokens, size) == ("symbols", 100) else f"pvdbow-{tokens}-{size}"
        if settings.baselines or name == "pvdbow":
            params = {"tokenisation": tokens, "size": size, "seed": settings.seed}
            plans[name] = SystemPlan(f"{RETRIEVAL}pvdbow:Pvdbow", params)
    return plans


def _encoder_systems(settings: Settings, mathbert: Path | None) -> dict[str, SystemPlan]:
    own, seed, plans = settings.premises, {"seed": settings.seed}, {}
    ours = {MATHBERT: mathbert} if mathbert else {}
    encoders = ours | _encoders(settings)
    tuned = {MATHBERT, own.recommender_encoder} - ranking_encoders(settings).keys()
    for name in (name for name in encoders if name in tuned):
        params, inputs = {"settings": own.biencoder, **seed}, {"encoder": encoders[name]}
        uses = f"{RETRIEVAL}biencoder:Biencoder"
        plans[name] = SystemPlan(uses, params, inputs, baselines=["tfidf"], neural=True)
    reranked = f"re-ranked top {own.reranking.depth} of {own.reranking.first_stage}"
    theirs = [*own.encoders, *settings.encoders] if settings.baselines else []
    for name in [*ours, *theirs]:
        plans[f"{name}-pairwise"] = SystemPlan(
            f"{RETRIEVAL}pairwise:Pairwise",
            {"settings": own.pairwise, "reranking": own.reranking, **seed},
            {"encoder": encoders[name]},
            protocol={"pools": {ALL: reranked, SAMPLED: SAMPLED}},
            neural=True,
        )
    return plans
