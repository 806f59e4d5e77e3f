"""The topic dataset's job, and which systems a run scores on which split."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from mathmill.config.layout import VARIANTS
from mathmill.config.pretrain import SNAPSHOT
from mathmill.config.settings import Settings
from mathmill.config.sources import EPRINTS
from mathmill.errors import InputError
from mathmill.jobs.job import Job
from mathmill.jobs.plans import BenchmarkPlan, Group, Layout, SystemPlan

_SLOW = ("textrnn", "textrnn-attention", "textrcnn", "fasttext")
_ABLATED = [f"mathbert-{name}" for name in VARIANTS if name != "full"]
_IN, _BENCHMARK = "mathmill.systems.topics.", "mathmill.benchmarks.topics.benchmark:Topics"


def dataset_jobs(settings: Settings, corpus: Mapping[str, Path]) -> Iterator[Job]:
    out = settings.results / "topics"
    yield Job(
        "build_examples:build_topic_dataset",
        inputs={"corpus": corpus},
        outputs={"dataset": out / "dataset.parquet", "statistics": out / "statistics.json"},
        arguments={"settings": settings.topics.dataset, "seed": settings.seed},
    )


def plan(
    settings: Settings,
    encoders: Mapping[str, Path],
    foreign: Mapping[str, Path] = {},
    further: Mapping[str, SystemPlan] = {},
) -> BenchmarkPlan | None:
    """`foreign` and `further` are the user's encoders and systems. No categories, no task."""
    fetched = any(source.startswith(EPRINTS) for source in settings.sources.arxiv)
    labelled = settings.sources.arxiv and (fetched or settings.sources.arxiv_metadata)
    if len(settings.topics.classes) < 2 or not labelled:
        return None
    out, systems = settings.results / "topics", _systems(settings, encoders)
    frozen = SystemPlan(f"{_IN}frozen:FrozenEncoder", {"settings": settings.topics.frozen})
    checks = {name: _unseen(out, name, at) for name, at in foreign.items()}
    probes = {
        name: replace(frozen, inputs={"encoder": at}, neural=True, watched=checks[name].writes)
        for name, at in foreign.items()
    }
    for name, system in (*probes.items(), *further.items()):
        if systems.setdefault(name, system) is not system:
            raise InputError(f"two topic systems are named {name}: give yours another name")
    groups = []
    for split, own in {"test": systems, "random-test": _at_random(settings, systems)}.items():
        models, predictions = out / "models" / split, out / "predictions" / split
        layout = Layout(models / "{system}", predictions / "{system}.parquet")
        groups.append(Group(layout, own, {"split": split}))
    inputs, extras = {"dataset": out / "dataset.parquet"}, {"confusions": out / "confusions.json"}
    jobs = list(checks.values())
    return BenchmarkPlan("topics", "topicmath", _BENCHMARK, {}, inputs, groups, out, extras, jobs)


def _unseen(out: Path, name: str, encoder: Path) -> Job:
    """The encoder may be a model that mathmill trained, on papers that are now held out."""
    inputs = {"encoder": encoder, "dataset": out / "dataset.parquet"}
    outputs = {"passed": out / "unseen" / name}
    return Job("build_examples:check_test_papers", inputs, outputs, label=name)


def _systems(settings: Settings, encoders: Mapping[str, Path]) -> dict[str, SystemPlan]:
    seed = {"seed": settings.seed}
    tuning = {"settings": settings.topics.finetuning, **seed}
    recurrent = {"settings": settings.topics.recurrent, **seed}

    def tuned(name: str, *baselines: str) -> SystemPlan:
        uses, inputs = f"{_IN}encoder:FineTuned", {"encoder": encoders[name]}
        return SystemPlan(uses, tuning, inputs, baselines=baselines, neural=True)

    slow = {
        "textrnn": SystemPlan(f"{_IN}recurrent:TextRnn", recurrent, neural=True),
        "textrnn-attention": SystemPlan(f"{_IN}recurrent:TextRnnAttention", recurrent, neural=True),
        "textrcnn": SystemPlan(f"{_IN}recurrent:TextRcnn", recurrent, neural=True),
        "fasttext": SystemPlan(f"{_IN}fasttext:FastText", seed),
    }
    members = {"tfidf": "tfidf", "mathbert": "mathbert"}
    return {
        "tfidf": SystemPlan(f"{_IN}tfidf:TfIdf", seed),
        **(slow if settings.baselines else {}),
        **({"untrained": tuned("untrained")} if "untrained" in encoders else {}),
        "bert": tuned("bert"),
        "mathbert": tuned("mathbert", "bert", "untrained"),
        **{name: tuned(name, "mathbert") for name in _ABLATED if settings.ablations},
        **{name: tuned(name, "untrained") for name in encoders if name.startswith(SNAPSHOT)},
        "mathmill": SystemPlan(f"{_IN}combined:Combined", members=members, neural=True),
    }


def _at_random(settings: Settings, systems: Mapping[str, SystemPlan]) -> dict[str, SystemPlan]:
    """The systems that are named, those that they are built on, and perhaps the paper's six."""
    final = (name for name in systems if not name.startswith(SNAPSHOT))
    known = list(dict.fromkeys([*final, *_SLOW, *_ABLATED]))
    named = known if settings.topics.random_split == "all" else settings.topics.random_split
    if unknown := [name for name in named if name not in known]:
        raise InputError(f"topics.random_split: {unknown[0]} is not one of {', '.join(known)}")
    chosen = {*named, *((*_SLOW, "bert", "mathbert") if settings.baselines else ())}
    chosen |= {name for name, system in systems.items() if "random-test" in system.predictions}
    chosen |= {part for name in chosen & set(systems) for part in systems[name].members.values()}
    return {name: system for name, system in systems.items() if name in chosen}
