"""A benchmark for each of the `benchmarks` of the settings, and its systems."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from mathmill.benchmarks.layout import beir_files
from mathmill.config.experiment import Arqmath
from mathmill.config.settings import Settings
from mathmill.jobs.job import Job
from mathmill.jobs.plans import RETRIEVAL, BenchmarkPlan, Group, Layout, SystemPlan
from mathmill.jobs.resources import rising
from mathmill.jobs.sources import local
from mathmill.jobs.vectors import cosine, embedding_jobs, ranking_encoders, vectors_of


def plan(settings: Settings) -> Iterator[BenchmarkPlan]:
    for name, folder in settings.benchmarks.items():
        if isinstance(folder, Arqmath):
            yield _arqmath(settings, name, folder)
            continue
        files = beir_files(Path(folder.path))
        uses = f"mathmill.benchmarks.beir:{'JudgedBeir' if folder.judged_only else 'Beir'}"
        params = {"query_kind": folder.queries, "document_kind": folder.documents}
        build = "build_collection:build_beir_dataset", files
        yield _collection(settings, name, build, list(files["qrels"]), uses, params)


def _arqmath(settings: Settings, name: str, own: Arqmath) -> BenchmarkPlan:
    corpus, kind = Path(local(own.posts or own.formulas or "")), "text" if own.posts else "formula"
    files = {
        key: {split: Path(local(source)) for split, source in getattr(own, key).items()}
        for key in ("topics", "judgments")
    }
    build = "build_collection:build_arqmath_dataset", {"corpus": corpus, **files}
    uses, params = (
        "mathmill.benchmarks.arqmath:Arqmath",
        {"query_kind": kind, "document_kind": kind},
    )
    found = _collection(settings, name, build, list(own.topics), uses, params)
    return found if own.posts else replace(found, inputs={**found.inputs, "formulas": corpus})


def _collection(
    settings: Settings,
    name: str,
    build: tuple[str, Mapping[str, Any]],
    splits: list[str],
    uses: str,
    params: Mapping[str, Any],
) -> BenchmarkPlan:
    """`build` is the script that stores the collection, and its input files."""
    out, runs = settings.results / "retrieval" / name, settings.results / "runs/retrieval" / name
    inputs = {"dataset": out / "dataset.parquet"}
    outputs = {**inputs, "statistics": out / "statistics.json"}
    memory = {"mem_mb": rising(4000)}
    jobs = [
        Job(*build, outputs, arguments={"name": name}, label=name, resources=memory),
        *embedding_jobs(settings, out, uses, params, inputs, ranking_encoders(settings)),
    ]
    exports = {split: runs / split / "{system}.run" for split in splits if split != "train"}
    layout = Layout(out / "systems/{system}", out / "rankings/{system}.parquet", exports)
    learns = "train" in splits
    protocol = {"validation_share": settings.premises.validation_share, "seed": settings.seed}
    systems = _systems(settings, out, learns, set(params.values()) == {"formula"})
    group = Group(layout, systems, protocol if learns else {})
    return BenchmarkPlan("retrieval", name, uses, params, inputs, [group], out, {}, jobs)


def _systems(settings: Settings, out: Path, learns: bool, formulas: bool) -> dict[str, SystemPlan]:
    controls = {
        "popularity": SystemPlan(f"{RETRIEVAL}controls:Popularity"),
        "neighbours": SystemPlan(f"{RETRIEVAL}tfidf:Neighbours", {"longest": 2}),
    }
    encoder, engine = settings.retrieval.encoder, f"{RETRIEVAL}engine:Search"
    learning = {"settings": settings.premises.ranker, "seed": settings.seed}
    alone = (
        {"structure" if formulas else "mathmill-no-model": SystemPlan(engine)} if encoder else {}
    )
    return {
        "random": SystemPlan(f"{RETRIEVAL}controls:Random", {"seed": settings.seed}),
        **(controls if learns else {}),
        "bm25": SystemPlan(f"{RETRIEVAL}bm25:Bm25", {"tokenisation": "plain"}),
        "tfidf": SystemPlan(f"{RETRIEVAL}tfidf:Tfidf", {"tokenisation": "plain", "longest": 2}),
        **{name: cosine(settings, out, name) for name in ranking_encoders(settings)},
        **alone,
        "mathmill": SystemPlan(
            f"{RETRIEVAL}learnt:LearntSearch" if learns else engine,
            learning if learns else {},
            inputs={"vectors": vectors_of(settings, out, encoder)} if encoder else {},
            baselines=["bm25", *alone, *filter(None, [encoder])],
        ),
    }
