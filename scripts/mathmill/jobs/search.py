"""Formula search on NTCIR-12: its dataset, the contrastive stage, and its systems."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from mathmill.benchmarks.settings import CONCRETE, FUSION, PUBLISHED, RERANKING, SEARCHING, WILDCARD
from mathmill.config.pretrain import SNAPSHOT
from mathmill.config.settings import Settings
from mathmill.errors import InputError
from mathmill.jobs.job import Job
from mathmill.jobs.plans import RETRIEVAL, BenchmarkPlan, Group, Layout, SystemPlan, same_names
from mathmill.jobs.pretraining import one_gpu
from mathmill.jobs.resources import rising
from mathmill.jobs.sources import local
from mathmill.jobs.users import users_systems, with_systems
from mathmill.jobs.vectors import embedding_jobs, ranking_encoders, start_of, vectors_of

_USES = "mathmill.benchmarks.ntcir:Ntcir"
_CONTRASTIVE = "mathbert-contrastive"
_BUILT_IN = re.compile(r"tfidf|structure|bert|untrained|(math(bert|mill|app)|published)(-.*)?")
_BASELINES = {
    "mathbert": ("bert", "untrained"),
    _CONTRASTIVE: ("mathbert",),
    "mathmill": ("structure",),
}


def plan(
    settings: Settings, ours: Mapping[str, Path], corpus: Mapping[str, Path]
) -> BenchmarkPlan | None:
    """None without a corpus, topics or qrels. `ours` holds the encoders that this run makes."""
    sources, out = settings.sources, settings.results / "search"
    if not (sources.ntcir_corpus and sources.ntcir_topics and sources.ntcir_qrels):
        return None
    published = _published(settings)
    first = settings.search.reranked_run if published else None
    layout = _layout(settings, bool(first))
    inputs = {"dataset": out / "dataset.parquet"}
    inputs |= {"first_stage": layout.predictions_of(first)} if first else {}
    # Plain BERT and the variants of Table 5 only re-rank, which spares them most of the corpus.
    searching = {name: ours[name] for name in ("mathbert", "untrained") if name in ours}
    searching |= {_CONTRASTIVE: out / "model"} if ours else {}
    theirs = ranking_encoders(settings)
    reranking = {name: ours[name] for name in ours if first and name not in searching}
    systems = _systems(settings, first, [*searching, *theirs], list(reranking))
    systems |= _fusions(settings) if published and settings.search.fused_run else {}
    only = {"pools": same_names(RERANKING)}
    jobs = [
        _dataset(settings),
        *embedding_jobs(settings, out, _USES, {}, inputs, searching | theirs, "texts"),
        *embedding_jobs(settings, out, _USES, only, inputs, reranking, "candidates"),
    ]
    if ours:
        final = {name: it for name, it in reranking.items() if not name.startswith(SNAPSHOT)}
        jobs += [
            _contrastive(settings, ours["mathbert"], corpus),
            _similarity(settings, final | searching),
        ]
    protocol = {"pools": same_names(RERANKING, SEARCHING)}
    group = Group(layout, published | systems, protocol)
    found = BenchmarkPlan("search", "ntcir12", _USES, {}, inputs, [group], out, {}, jobs)
    further = {
        name: _run_file(settings, name, it) if it.predictions else it
        for name, it in users_systems(settings, "search", "ntcir12").items()
    }
    return with_systems(found, further)


def _layout(settings: Settings, reranks: bool) -> Layout:
    out, runs = settings.results / "search", settings.results / "runs/search/ntcir12"
    exports = {split: runs / split / "{system}.run" for split in (CONCRETE, WILDCARD)}
    exports |= {RERANKING: runs / CONCRETE / "{system}-reranking.run"} if reranks else {}
    return Layout(out / "systems/{system}", out / "rankings/{system}.parquet", exports)


def _published(settings: Settings) -> dict[str, SystemPlan]:
    runs, own = settings.sources.ntcir_runs or {}, settings.search
    if taken := next(filter(_BUILT_IN.fullmatch, runs), None):
        raise InputError(f"sources.ntcir_runs: {taken!r} clashes with a built-in system's name")
    for key in ("reranked_run", "fused_run") if runs else ():
        if (name := getattr(own, key)) and name not in runs:
            known = ", ".join(runs)
            raise InputError(f"search.{key}: {name!r} is not one of sources.ntcir_runs ({known})")
    files = {name: SystemPlan(predictions={CONCRETE: Path(local(runs[name]))}) for name in runs}
    return {name: _run_file(settings, name, files[name]) for name in files}


def _run_file(settings: Settings, name: str, system: SystemPlan) -> SystemPlan:
    """Another engine's run brings its own candidates, which only some tables allow."""
    own, published = settings.search, settings.sources.ntcir_runs or {}
    pools = [PUBLISHED, *([FUSION] if published and own.fused_run else [])]
    pools += [RERANKING] if name == own.reranked_run else []
    return replace(
        system,
        protocol={"pools": same_names(*pools), "published": name in published, "first_stage": None},
        baselines=[own.reranked_run, "published-fused", "mathmill-fused"]
        if system.is_users
        else (),
        exports=(),
    )


def _systems(
    settings: Settings, first: str | None, searching: list[str], reranking: list[str]
) -> dict[str, SystemPlan]:
    def system(name: str, uses: str, encoder: str | None, **params: object) -> SystemPlan:
        inputs = (
            {"vectors": vectors_of(settings, settings.results / "search", encoder)}
            if encoder
            else {}
        )
        control = "untrained" if name.startswith(SNAPSHOT) else "mathbert"
        usual = [control] if name.startswith("mathbert-") else []
        baselines = [*_BASELINES.get(name, usual), *filter(None, [first])]
        baselines += start_of(settings, name)
        if name not in reranking:
            return SystemPlan(RETRIEVAL + uses, params, inputs, baselines=baselines)
        only = {"pools": same_names(RERANKING)}
        return SystemPlan(
            RETRIEVAL + uses,
            params,
            inputs,
            baselines=baselines,
            protocol=only,
            exports=[RERANKING],
        )

    return {
        "tfidf": system("tfidf", "tfidf:Tfidf", None, longest=3, sublinear=False),
        **{name: system(name, "embeddings:Cosine", name) for name in (*reranking, *searching)},
        "structure": system("structure", "engine:Search", None),
        "mathmill": system("mathmill", "engine:Search", _engines_encoder(settings)),
    }


def _fusions(settings: Settings) -> dict[str, SystemPlan]:
    own = settings.search
    first, partner = own.reranked_run, str(own.fused_run)
    out, encoder = settings.results / "search", _engines_encoder(settings)
    vectors = {"vectors": vectors_of(settings, out, encoder)} if encoder else {}

    def fusion(uses: str, inputs: Mapping[str, Path], *runs: str) -> SystemPlan:
        protocol, baselines = {"pools": same_names(FUSION)}, [first, "published-fused"]
        return SystemPlan(
            RETRIEVAL + uses, {}, inputs, {}, runs, {}, protocol, baselines, exports=[CONCRETE]
        )

    mathapp = {"mathapp": fusion("fusion:Fusion", {}, "mathbert", partner)}
    return {
        "published-fused": fusion("fusion:Fusion", {}, first, partner),
        **(mathapp if settings.sources.arxiv else {}),
        "mathmill-fused": fusion("engine:FusedSearch", vectors, "published-fused"),
    }


def _engines_encoder(settings: Settings) -> str | None:
    if settings.sources.arxiv:
        return settings.search.recommender_encoder
    return settings.retrieval.encoder


def _dataset(settings: Settings) -> Job:
    out = settings.results / "search"
    sources = {
        key: getattr(settings.sources, f"ntcir_{key}") for key in ("corpus", "topics", "qrels")
    }
    return Job(
        "build_collection:build_search_dataset",
        inputs={key: Path(local(source)) for key, source in sources.items()},
        outputs={"dataset": out / "dataset.parquet", "statistics": out / "statistics.json"},
        resources={"mem_mb": rising(2000)},
    )


def _contrastive(settings: Settings, mathbert: Path, corpus: Mapping[str, Path]) -> Job:
    return Job(
        "encode:train_search_encoder",
        inputs={"start": mathbert, "train": corpus["train"], "validation": corpus["validation"]},
        folders={"model": settings.results / "search/model"},
        arguments={"settings": settings.search.contrastive, "seed": settings.seed},
        resources={**one_gpu(settings.compute), "mem_mb": rising(6000), "runtime": rising(240)},
    )


def _similarity(settings: Settings, encoders: Mapping[str, Path]) -> Job:
    return Job(
        "encode:rank_similar_formulas",
        inputs={"encoders": encoders},
        outputs={"similarity": settings.results / "search/similarity.json"},
        resources={"mem_mb": rising(4000)},
    )
