"""`pretrain.keep` and `pretrain.start`, on results and records laid out as release 0.1.0 did."""

from pathlib import Path

import pytest

from mathmill.config.loading import load_settings
from mathmill.errors import InputError
from mathmill.files.atomic import write_text
from mathmill.jobs.contents import sha256
from mathmill.jobs.pretraining import pretraining_jobs, snapshots
from mathmill.jobs.records import file_record, record_of
from mathmill.training.seen import FILE, check_unseen, read_seen, write_seen

OUT = Path("results/sample")
CORPUS, EXAMPLES = OUT / "corpus/train.parquet", OUT / "pretrain/examples/train.arrow"
TRAINED, SCORES = OUT / "pretrain/full/trained", OUT / "pretrain/full/scores.tsv"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def make(output, content, *inputs, **settings):
    write_text(output, content)
    read, made = ({str(path): sha256(path) for path in paths} for paths in (inputs, [output]))
    file_record({"script": output.stem, "inputs": read, "outputs": made, "settings": settings})


def train(weights):
    make(CORPUS, "corpus", shares={"validation": 0.2, "test": 0.2})
    make(EXAMPLES, "examples", CORPUS)
    make(TRAINED, weights, EXAMPLES)
    write_text(TRAINED.with_name("history.json"), "{}")


def planned(test=0.2, **pretrain):
    shares = {"shares": {"validation": 0.2, "test": test}}
    settings = load_settings({"pretrain": {"keep": True} | pretrain, "corpus": shares})
    return [job.rule_name for job in pretraining_jobs(settings, OUT) if job.label == "full"]


def test_weights_are_kept_before_their_scores_and_scores_only_if_they_are_theirs():
    everything = ["pretrain_encoder", "evaluate_pretraining", "export_model"]
    assert planned() == everything
    train("first")
    assert planned() == everything[1:]
    make(SCORES, "scores", TRAINED)
    assert (planned(), planned(keep=False)) == (everything[2:], everything)
    train("second")
    assert planned() == everything[1:]


def test_a_kept_model_is_not_trained_again_for_snapshots_and_has_only_its_own():
    train("first")
    own, stale = (TRAINED.with_name("snapshots") / step for step in ("10", "20"))
    make(stale, "of an earlier model")
    write_text(own, "early")
    record = record_of(str(TRAINED), sha256(TRAINED))
    file_record(record | {"outputs": record["outputs"] | {str(own): sha256(own)}})
    assert "pretrain_encoder" not in planned(snapshots=[10, 20, 30])
    settings = load_settings({"pretrain": {"keep": True, "snapshots": [10, 20, 30]}})
    assert snapshots(settings) == {"mathbert-step-10": own}


def test_a_kept_model_is_never_scored_on_papers_that_it_saw():
    train("first")
    assert planned(test=0.1)
    with pytest.raises(InputError, match=r"corpus\.shares\.test at 0\.2"):
        planned(test=0.4)


def test_kept_weights_are_never_scored_on_other_examples():
    train("first")
    make(EXAMPLES, "other examples", CORPUS)
    with pytest.raises(InputError, match="its examples have been replaced"):
        planned()


@pytest.mark.parametrize("start", ["results/sample/models/full", "./results/b/../sample/models/a"])
def test_an_experiment_does_not_start_from_itself(start):
    Path("results/b").mkdir(parents=True)
    write_text(Path(start, "config.json"), "{}")
    with pytest.raises(InputError, match="a name of its own"):
        planned(start=start)


def test_a_start_that_saw_a_test_paper_is_refused_in_any_generation():
    write_seen(Path("first", FILE), set(), ["a", "b"])
    write_seen(Path("second", FILE), read_seen(Path("first")), ["c"])
    check_unseen(Path("second"), ["d"])
    with pytest.raises(InputError, match="trained on 2 of the test papers, such as a"):
        check_unseen(Path("second"), ["a", "c", "d"])


def test_only_variants_that_read_contexts_learn_subjects_and_only_full_has_snapshots():
    pretrain = {"objectives": {"subjects": 1, "rewrites": 8}, "snapshots": [50, 10, 200, 10]}
    jobs = pretraining_jobs(load_settings({"pretrain": pretrain}), OUT)
    training = {job.label: job for job in jobs if job.script == "pretrain_encoder"}
    assert [name for name, job in training.items() if "subjects" in job.inputs] == [
        "full",
        "no-opt",
    ]
    assert [it.name for job in training.values() for it in job.folders["snapshots"]] == ["10", "50"]
    assert set(training["full"].reads) <= {path for job in jobs for path in job.writes}
