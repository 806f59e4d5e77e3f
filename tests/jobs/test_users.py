from pathlib import Path

import pytest

from mathmill.config.loading import load_settings
from mathmill.errors import InputError
from mathmill.jobs.corpus import corpus_files
from mathmill.jobs.tasks import Tasks
from mathmill.jobs.watching import dependencies

MINE = {"task": "retrieval", "uses": "mine.py:Mine"}
RUN = "builtin:sample/search/toy-overlap.run"


def tasks(**user):
    settings = load_settings(user)
    return Tasks(
        settings, corpus_files(Path("out")) if settings.sources.arxiv else {}, Path("entries")
    )


def scored(**user):
    jobs = (job for job in tasks(**user).jobs() if job.rule_name == "score_systems")
    return {job.arguments["names"][1]: set(job.inputs["predictions"]) for job in jobs}


def where(name, **user):
    return {dataset for dataset, systems in scored(**user).items() if name in systems}


@pytest.mark.parametrize(
    ("system", "benchmarks"),
    [
        (MINE, {"ntcir12", "proofwiki", "star", "exercises"}),
        (MINE | {"benchmarks": ["star"]}, {"star"}),
        (MINE | {"enabled": False}, set()),
        (MINE | {"task": "premises"}, {"proofwiki", "star"}),
        (MINE | {"task": "topics"}, {"topicmath"}),
        (MINE | {"task": "headlines"}, {"questions"}),
        ({"task": "retrieval", "predictions": {"ntcir12/concrete": RUN}}, {"ntcir12"}),
    ],
)
def test_where_a_users_system_is_scored(system, benchmarks):
    assert where("mine", systems={"mine": system}) == benchmarks


def test_an_encoder_is_scored_on_every_task_but_headlines():
    everywhere = set(scored())
    assert where("e5", encoders={"e5": "some/model"}) == everywhere - {"questions"}
    assert where("e5", premises={"encoders": {"e5": "some/model"}}) == {"proofwiki", "star"}


def test_every_task_has_its_controls():
    assert where("untrained") == {"ntcir12", "topicmath"}
    assert where("neighbours") == where("popularity") == {"proofwiki", "star", "exercises"}
    assert where("constant") == where("longest-formula") == {"questions"}


def test_a_built_in_system_can_be_limited_or_switched_off():
    assert where("bm25", systems={"bm25": {"benchmarks": ["star"]}}) == {"star"}
    assert where("mathbert", systems={"mathbert": False}) == set()


def test_only_neural_systems_ask_for_a_gpu():
    jobs = tasks(compute={"gpus": 4}, systems={"mine": MINE | {"gpu": True}}).jobs()
    star = (job for job in jobs if job.label.startswith("premises/star/rankings"))
    asking = {job.arguments["name"] for job in star if job.resources.get("gres") == "gpu:1"}
    assert asking == {"mathbert", "mathbert-pairwise", "mine"}


def test_without_papers_nothing_rests_on_pre_training():
    planned = tasks(sources={"arxiv": None}, encoders={"e5": "some/model"}, baselines=True)
    reads = [str(path) for job in planned.jobs() for path in job.reads]
    assert [path for path in reads if "/pretrain/" in path or path.startswith("out/")] == []
    assert where("e5", sources={"arxiv": None}, encoders={"e5": "x/y"}) >= {"ntcir12", "star"}


@pytest.mark.parametrize(
    ("systems", "cause"),
    [
        ({"bm52": False}, "systems.bm52: it needs `uses` or `predictions`, or one of the names"),
        ({"bm25": MINE}, "systems.bm25: the premises benchmark .* has a system of that name"),
        ({"mine": {"uses": "mine.py:Mine"}}, "needs a `task`"),
        ({"mine": MINE | {"uses": "mine.py"}}, "must be written file.py:Class"),
        ({"mine": MINE | {"benchmarks": ["stra"]}}, "stra is not one of this run's benchmarks"),
        ({"mine": MINE | {"built_on": ["bm25"]}}, "ntcir12 has no other system bm25"),
        ({"mine": {"task": "premises", "predictions": {"star/train": RUN}}}, "no split train"),
        ({"mine": {"task": "topics", "predictions": {"star/dev": RUN}}}, "no topics benchmark"),
    ],
)
def test_a_mistake_is_refused_before_any_job(systems, cause):
    with pytest.raises(InputError, match=cause):
        scored(systems=systems)


def test_a_class_depends_on_what_it_imports_and_on_the_files_of_its_params(tmp_path, monkeypatch):
    files = {
        "lab/mine.py": "import numpy, mathmill.formula\nfrom parts.tokens import split",
        "lab/parts/__init__.py": "",
        "lab/parts/tokens.py": "from . import rules\nimport shared",
        "lab/parts/rules.py": "this is not Python",
        "lab/unused.py": "",
        "shared.py": "",
        "stop.txt": "",
    }
    monkeypatch.chdir(tmp_path)
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    params = {"lists": ["stop.txt"], "separator": ".", "long": "x" * 5000, "n": 2}
    watched, code = dependencies("lab/mine.py:Mine", params)
    assert set(map(str, watched)) == set(files) - {"lab/unused.py"}
    assert code == ["mathmill.formula"]


def test_an_encoders_row_is_never_fine_tuned_and_its_limits_hold_for_those_that_are():
    user = {"encoders": {"e5": "x/y"}, "premises": {"recommender_encoder": "e5"}, "baselines": True}
    assert {"e5", "e5-pairwise"} <= scored(**user)["star"]
    assert not any(name.startswith("e5") for name in scored(**user, systems={"e5": False})["star"])
    assert where("pvdbow-symbols-50", systems={"pvdbow-symbols-50": False}) == set()
