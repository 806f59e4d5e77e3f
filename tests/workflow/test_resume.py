"""Pre-training, started as its rule starts it, then killed, resumed and changed."""

import fcntl
import json
import os
import re
import shutil
import signal
import subprocess
import zipfile
from dataclasses import dataclass, field, replace
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

from mathmill.config.home import HOME
from mathmill.config.loading import load_settings
from mathmill.errors import InputError
from mathmill.formula import parse
from mathmill.formula.flat import flatten
from mathmill.jobs.launch import launcher
from mathmill.jobs.script import command
from mathmill.model.folders import save_checkpoint
from mathmill.model.growth import grow
from mathmill.model.scratch import learn_word_pieces, random_bert
from mathmill.model.vocabulary import Vocabulary
from mathmill.training.examples import ExampleStore, write_examples
from mathmill.training.ranks import join_ranks
from mathmill.training.subjects import write_subjects

STEPS, MIDWAY = 24, 9
# Five steps make an epoch, and each step ends with a checkpoint.
TRAINING = {"steps": STEPS, "batch_size": 8, "dropout": 0.1, "validate_every": 6}
COMPUTE = {"micro_batch_size": 2, "checkpoint_minutes": 1e-9}
# The triples of a step make two groups, which fall to different micro-batches and ranks.
OURS = {
    "objectives": {"formulas_alone": 0.25, "subjects": 2, "rewrites": 34},
    "boost": 2,
    "snapshots": [4, 20],
}
TIMINGS = ("tokens_per_second", "waiting_for_data")


@dataclass(frozen=True)
class Job:
    inputs: Path
    folder: Path
    ranks: int = 1
    train: str = "train.arrow"
    training: dict = field(default_factory=dict)
    compute: dict = field(default_factory=dict)
    code: str = "digest"
    ours: bool = True  # whether it has all that we add to the paper's recipe

    def command(self):
        compute = COMPUTE | {"nodes": self.ranks} | self.compute
        training = TRAINING | self.training
        pretrain = {"training": training} | (OURS if self.ours else {})
        settings = load_settings({"pretrain": pretrain, "compute": compute})
        flags = {
            "start": self.inputs / "start",
            "train": self.inputs / self.train,
            "validation": self.inputs / "validation.arrow",
            "checkpoints": self.folder / "checkpoints",
            "trained": self.folder / "trained",
            "history": self.folder / "history.json",
            "recipe": settings.pretrain.recipe("full", settings.seed),
            "compute": settings.compute,
            "code": self.code,
            "threads": 1,
        }
        if self.ours:
            flags["subjects"] = [self.inputs / "train.npy", self.inputs / "validation.npy"]
            flags["triples"] = self.inputs / "triples.arrow"
            flags["snapshots"] = [self.folder / f"step-{n}" for n in flags["recipe"].snapshots]
        words = command("pretrain_encoder", Path(f"{self.folder}-call"), **flags)
        if self.ranks == 1:
            return words
        # Without GPUs a node has one rank, so the launcher of several GPUs stands in for the nodes.
        several = load_settings({"compute": {"gpus": self.ranks}}).compute
        return [*launcher(several, threads=1), HOME / "scripts/mathmill/jobs/script.py", words[-1]]

    def start(self):
        environment = os.environ | {
            "PATH": str(self.inputs),  # no compiler
            "PYTHONPATH": str(HOME / "scripts"),
            "PYTHONSAFEPATH": "1",
            "GLOO_SOCKET_IFNAME": "lo",
            "OMP_NUM_THREADS": "1",
        }
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.Popen(self.command(), env=environment, **streams)

    def run(self, status=0):
        with self.start() as process:
            log = process.communicate()[0]
        assert process.returncode == status, log
        return log

    def kill_after(self, words):
        with self.start() as process:
            log = read_until(process, words)
            process.kill()
            log += process.stdout.read()  # ends only when every rank has ended
        assert process.returncode == -signal.SIGKILL, log
        return log

    def copy(self, folder, **changes):
        shutil.copytree(self.folder / "checkpoints", folder / "checkpoints")
        return replace(self, folder=folder, **changes)

    def checkpoints(self):
        return sorted(self.folder.glob("checkpoints/*/step-*"))

    def weights(self):
        names = ("model.safetensors", "edge_head.safetensors")
        folders = (self.folder / name for name in ("step-4", "step-20", "trained"))
        return [(folder / name).read_bytes() for folder in folders for name in names]

    def history(self):
        rows = json.loads((self.folder / "history.json").read_text())["history"]
        return [{key: row[key] for key in row if key not in TIMINGS} for row in rows]


def corpus(size):
    for number in range(size):
        formula = parse(rf"x^{{{number % 7}}} + \frac{{a}}{{b + {number % 5}}} = \sin y")
        tree = flatten(formula)
        yield {
            "paper": str(number // 4),
            "context": f"In case {number} we find [MATH] for {'small ' * (number % 3)}angles.",
            "tokens": formula.tokens,
            "nodes": tree.labels,
            "parents": tree.parents,
            "token_nodes": tree.token_nodes,
        }


def read_until(process, words):
    log = ""
    while words not in log and (line := process.stdout.readline()):
        log += line
    return log


def resumed_step(log):
    found = re.search(r"resumed at step (\d+)", log)
    return int(found[1]) if found else None


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    folder, rows = tmp_path_factory.mktemp("inputs"), list(corpus(40))
    torch.manual_seed(0)
    tokenizer = learn_word_pieces(lambda: (row["context"] for row in rows), 200)
    model = random_bert(len(tokenizer), layers=1, width=16, heads=2)
    tokenizer = grow(model, tokenizer, rows[0]["tokens"], rows[0]["nodes"])
    save_checkpoint(folder / "start", model, tokenizer)
    for name, part in {"train": rows, "other": rows[1:], "validation": rows[:6]}.items():
        write_examples(part, Vocabulary(tokenizer), folder / f"{name}.arrow")
    write_examples(corpus(120), Vocabulary(tokenizer), folder / "triples.arrow")
    splits = [folder / "train.arrow", folder / "validation.arrow"]
    tables = [path.with_suffix(".npy") for path in splits]
    write_subjects(list(map(ExampleStore, splits)), len(tokenizer), tables)
    return folder


@pytest.fixture(scope="module")
def unbroken(inputs, tmp_path_factory):
    job = Job(inputs, tmp_path_factory.mktemp("unbroken"))
    job.run()
    return job


@pytest.fixture(scope="module")
def killed(inputs, tmp_path_factory):
    job = Job(inputs, tmp_path_factory.mktemp("killed"))
    job.kill_after(f"checkpoint at step {MIDWAY}")
    return job


@pytest.fixture(scope="module")
def killed_pair(inputs, tmp_path_factory):
    job = Job(inputs, tmp_path_factory.mktemp("pair"), ranks=2, training={"zero": 2})
    job.kill_after(f"checkpoint at step {MIDWAY}")
    return job


def test_a_killed_run_leaves_checkpoints_and_no_output(killed):
    assert len(killed.checkpoints()) in (2, 3)  # the kill may come before the oldest is removed
    assert [path.name for path in killed.folder.iterdir()] == ["checkpoints"]


def test_a_run_killed_while_saving_ends_as_an_unbroken_one(unbroken, killed, tmp_path):
    job = killed.copy(tmp_path)
    newest = job.checkpoints()[-1]
    torn = newest.with_name("unfinished")
    shutil.copytree(newest, torn, dirs_exist_ok=True, ignore=shutil.ignore_patterns("state.json"))
    for file in torn.rglob("*.pt"):
        os.truncate(file, file.stat().st_size // 2)

    assert MIDWAY <= resumed_step(job.run()) < STEPS
    assert job.weights() == unbroken.weights()
    assert len(set(job.weights())) == 6
    assert job.history() == unbroken.history()
    assert [path.name for path in job.checkpoints()] == [f"step-{STEPS:09d}"]
    assert not torn.exists()


def test_a_damaged_checkpoint_gives_way_to_the_one_before(unbroken, killed, tmp_path):
    job = killed.copy(tmp_path)
    *_, before, newest = job.checkpoints()
    [file] = newest.rglob("*.pt")
    content = bytearray(file.read_bytes())
    content[len(content) // 2] ^= 1
    file.write_bytes(content)

    log = job.run()
    assert f"{file} is damaged" in log
    assert resumed_step(log) == int(before.name.removeprefix("step-"))
    assert job.weights() == unbroken.weights()


def test_a_released_checkpoint_resumes_and_is_taken_over_only_once(tmp_path):
    """Version 0.1.0 wrote the inputs and the checkpoint of step 2, then went on to `expected`."""
    with zipfile.ZipFile(Path(__file__).with_name("checkpoint-0.1.0.zip")) as archive:
        archive.extractall(tmp_path)
    job = Job(
        tmp_path, tmp_path, training={"steps": 4}, compute={"micro_batch_size": 8}, ours=False
    )
    assert resumed_step(job.run()) == 2
    found, expected = (
        load_file(tmp_path / f / "model.safetensors") for f in ("trained", "expected")
    )
    assert found.keys() == expected.keys()
    # Another processor rounds otherwise, and Adam magnifies the rounding of a zero gradient.
    torch.testing.assert_close(found, expected, atol=2e-5, rtol=0)
    assert resumed_step(replace(job, code="edited").kill_after("checkpoint at step")) is None


def test_the_gradient_is_the_same_however_a_step_is_divided(inputs, tmp_path):
    def gradient(ranks, size):
        """After one step, Adam's first moment is a tenth of the gradient."""
        training = {"steps": 1, "dropout": 0, "clip": 1e9}
        job = Job(inputs, tmp_path / str(size), ranks, training=training)
        replace(job, compute={"micro_batch_size": size}).run()
        [file] = job.checkpoints()[0].rglob("*.pt")
        moments = torch.load(file, weights_only=False)["optimizer"]["state"]
        return torch.cat([moment["exp_avg"].flatten() for moment in moments.values()])

    whole = gradient(1, 8)
    for divided in (gradient(1, 1), gradient(2, 2)):
        assert (divided - whole).norm() < 1e-5 * whole.norm()


def test_a_job_waits_for_an_earlier_one_and_exports_what_it_finished(unbroken, tmp_path):
    job = unbroken.copy(tmp_path)
    with job.start() as process:
        with job.checkpoints()[0].with_name("lock").open() as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            assert resumed_step(read_until(process, "waiting for the job")) is None
        assert resumed_step(process.stdout.read()) == STEPS
    assert job.weights() == unbroken.weights()


def test_changed_data_starts_again(killed, tmp_path):
    log = killed.copy(tmp_path, train="other.arrow").kill_after("checkpoint at step")
    assert resumed_step(log) is None
    assert "checkpoint at step 1\n" in log


def test_changed_settings_start_again_and_a_non_finite_loss_stops(killed, tmp_path):
    job = killed.copy(tmp_path, training={"learning_rate": 1e30})
    log = job.run(status=1)
    assert resumed_step(log) is None
    assert re.search(r"error: the loss is not finite at step [23]\. Lower pretrain", log)
    assert "Traceback" not in log
    assert not (job.folder / "trained").exists()
    retried = job.run(status=1)
    assert "To try the same again, delete" in retried
    assert resumed_step(retried) is None


def test_ranks_die_with_their_launcher(killed_pair):
    assert [path.name for path in killed_pair.folder.iterdir()] == ["checkpoints"]


def test_two_ranks_with_zero_2_resume_exactly(killed_pair, tmp_path):
    straight = replace(killed_pair, folder=tmp_path / "straight")
    straight.run()
    job = killed_pair.copy(tmp_path / "resumed")

    assert MIDWAY <= resumed_step(job.run()) < STEPS
    assert job.weights() == straight.weights()
    assert job.history() == straight.history()


def test_zero_refuses_another_number_of_ranks(killed_pair, tmp_path):
    job = killed_pair.copy(tmp_path, ranks=1)
    before = job.checkpoints()
    assert "among 2 ranks, and the job has 1. Restore compute.nodes" in job.run(status=1)
    assert job.checkpoints() == before


def test_another_number_of_ranks_resumes_without_zero(unbroken, killed, tmp_path):
    job = killed.copy(tmp_path, ranks=2)
    assert MIDWAY <= resumed_step(job.run()) < STEPS

    # Each rank draws its own dropout, so the run ends near the unbroken one, not on it.
    start, wanted, found = (
        torch.cat([weight.flatten() for weight in load_file(path / "model.safetensors").values()])
        for path in (job.inputs / "start", unbroken.folder / "trained", job.folder / "trained")
    )
    assert (found - wanted).norm() < 0.1 * (start - wanted).norm()


def test_a_wrong_world_size_is_refused(monkeypatch):
    monkeypatch.setenv("WORLD_SIZE", "1")
    with (
        pytest.raises(InputError, match="for 8 ranks, but the job started with 1"),
        join_ranks(8, 4),
    ):
        pass
