"""Where the retriever and its start are scored."""

from pathlib import Path

import pytest

from mathmill.config.loading import load_settings
from mathmill.errors import InputError
from mathmill.jobs.tasks import Tasks
from train_retriever import open_retriever_start

CORPUS = {split: Path(split) for split in ("train", "validation", "test")}
SCORED = {"scored": True, "start": "org/model"}


def tasks(**settings):
    return Tasks(load_settings(settings), CORPUS, Path("entries"))


def systems(planned):
    return {plan.dataset: plan.groups[0].systems for plan in planned.plans}


def embedded(planned):
    return {job.label for job in planned.jobs() if job.rule_name == "embed_texts"}


def test_it_is_tested_against_its_start_wherever_documents_are_ranked():
    assert not any("retriever" in found for found in systems(tasks()).values())
    scored = {k: v for k, v in systems(tasks(retriever=SCORED)).items() if "retriever" in v}
    assert set(scored) == {"ntcir12", "proofwiki", "star", "exercises"}
    assert all("start" in it and "start" in it["retriever"].baselines for it in scored.values())


def test_a_start_among_the_encoders_is_embedded_once():
    planned = tasks(retriever=SCORED, encoders={"mine": "org/model"})
    assert "search/start" in embedded(tasks(retriever=SCORED))
    assert not any(label.endswith("/start") for label in embedded(planned))
    for found in filter(lambda it: "start" in it, systems(planned).values()):
        assert found["start"].inputs == found["mine"].inputs


def test_mathmill_can_be_built_on_it_only_if_it_is_scored():
    named = {
        "retrieval": {"encoder": "retriever"},
        "premises": {"recommender_encoder": "retriever"},
    }
    found = systems(tasks(retriever=SCORED, **named))
    assert found["exercises"]["mathmill"].inputs == found["exercises"]["retriever"].inputs
    assert found["star"]["mathmill"].inputs.items() > found["star"]["retriever"].inputs.items()
    assert not found["star"]["mathmill"].members
    assert found["star"]["retriever"].uses.endswith("Cosine")
    with pytest.raises(InputError, match="'retriever' is not one of"):
        tasks(**named)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"retriever": SCORED, "encoders": {"start": "a/b"}}, "clashes with a system"),
        ({"retriever": {"left_out": ["stacks"]}}, "this run has no benchmark stacks"),
        ({"retriever": {"weights": {"nmaes": 1}}}, "retriever.weights"),
    ],
)
def test_a_wrong_name_is_refused(settings, cause):
    with pytest.raises(InputError, match=cause):
        list(tasks(**settings).jobs())


def test_a_run_without_papers_asks_for_a_start(tmp_path):
    planned = tasks(preset="blank", benchmarks={"exercises": "builtin:sample/exercises"})
    [job] = (job for job in planned.jobs() if job.rule_name == "open_retriever_start")
    with pytest.raises(InputError, match="must name an encoder"):
        open_retriever_start(**job.inputs, start=tmp_path)
