"""`mathmill run` and `./run` as a user meets them, when something is wrong."""

import os
import re
import shutil
import signal
import subprocess
import sys
import time

import pytest

from mathmill.cli.run import TARGETS


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--config", "pretrain.trainig.steps=5"], "pretrain.trainig: no such setting; did you"),
        (["--config", "sources.star=nowhere"], "sources.star: no such file or folder: nowhere"),
        (["--config", "pretrain.training.steps=0"], "pretrain.training.steps: should be greater"),
        (["--configfile", "absent.yaml"], "absent.yaml: No such file"),
        (["--preset", "huge"], "'huge' is not one of blank, cpu, paper, sample"),
        (["--config", "sources.star=."], "needs neg_1_statements.json"),
    ],
)
def test_a_bad_setting_is_named_before_any_job(mathmill, tmp_path, arguments, message):
    done = mathmill(tmp_path, "run", *arguments)
    assert done.returncode == 1
    assert message in done.stderr
    assert "Traceback" not in done.stderr
    assert not (tmp_path / "results").exists()


def test_plain_snakemake_names_a_bad_setting_too(root, tmp_path):
    command = [sys.executable, "-m", "snakemake", "-s", root / "Snakefile", "-c1", "-C", "sed=1"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1
    assert "sed: no such setting; did you mean seed?" in done.stderr
    assert "Traceback" not in done.stderr


def test_the_command_knows_every_target(root):
    assert set(re.findall(r"^rule (\w+):", (root / "Snakefile").read_text(), re.M)) == {*TARGETS}


def test_a_target_may_follow_a_settings_file_saved_on_windows(mathmill, tmp_path):
    (tmp_path / "mine.yaml").write_bytes("sources:\r\n  star: null\r\n".encode("utf-16"))
    done = mathmill(tmp_path, "run", "-n", "--configfile", "mine.yaml", "premises")
    assert re.search(r"^build_premise_dataset +1  not made yet$", done.stdout, re.M)
    assert "write_report" not in done.stdout


def test_a_failure_gives_its_cause_and_its_log(mathmill, tmp_path):
    (tmp_path / "dump.xml").write_text("<mediawiki><page>")
    done = mathmill(tmp_path, "run", "graph", "--config", "sources.proofwiki=dump.xml")
    *_, cause, log = done.stderr.splitlines()
    assert (done.returncode, cause.startswith("error: dump.xml")) == (1, True)
    assert log == "build_graph failed. Its log is results/sample/logs/build_graph.log"
    assert cause in (tmp_path / log.split()[-1]).read_text()


def test_a_touched_and_moved_checkout_has_nothing_to_do(mathmill, copy_checkout, tmp_path):
    def run(folder, *flags):
        return mathmill(folder, "run", "graph", *flags, env={"PYTHONPATH": str(folder / "scripts")})

    assert run(copy_checkout(tmp_path / "here")).returncode == 0
    moved = (tmp_path / "here").rename(tmp_path / "there")
    for file in (*moved.glob("s[ac]*/**/*.*"), *moved.glob("rules/*.smk")):
        file.touch()
    assert "Nothing to be done" in run(moved, "-n").stdout


def test_a_dry_run_ends_quietly_in_a_closed_pipe(tmp_path):
    command, pipe = [sys.executable, "-m", "mathmill", "run", "-n"], subprocess.PIPE
    with subprocess.Popen(command, cwd=tmp_path, stdout=pipe, stderr=pipe) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_the_same_command_finishes_a_killed_run(mathmill, tmp_path):
    command = [sys.executable, "-m", "mathmill", "run", "corpus", "--cores", "1"]
    with subprocess.Popen(
        command, cwd=tmp_path, stderr=subprocess.DEVNULL, start_new_session=True
    ) as first:
        while not list(tmp_path.glob("results/sample/logs/*/*.log")):
            assert first.poll() is None
            time.sleep(0.05)
        os.killpg(first.pid, signal.SIGSTOP)
        rival = mathmill(tmp_path, "run", "corpus")
        os.killpg(first.pid, signal.SIGKILL)
    assert "cannot be locked" in rival.stderr
    done = mathmill(tmp_path, "run", "corpus")
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "results/sample/corpus/train.parquet").is_file()


@pytest.fixture
def bare_machine(root, tmp_path):
    """Call ./run in a new checkout, where the only Python is a shell script."""

    def call(python):
        (tmp_path / "envs").mkdir()
        for name in ("run", "envs/venv.sh", "requirements.lock", "pyproject.toml"):
            shutil.copy(root / name, tmp_path / name)
        tools = tmp_path / "bin"
        tools.mkdir()
        for name in ("bash", "cat", "cksum", "cp", "dirname", "mkdir", "tail"):
            (tools / name).symlink_to(shutil.which(name))
        (tools / "python3").write_text(f"#!/bin/sh\n{python}\n")
        (tools / "python3").chmod(0o755)
        environment = {"PATH": str(tools)}
        done = subprocess.run([tmp_path / "run"], env=environment, capture_output=True, text=True)
        assert done.returncode == 1
        return done.stderr.splitlines()

    return call


def test_an_old_python_gets_one_line(bare_machine):
    [line] = bare_machine('[ "$1" = --version ] && echo Python 3.9.2')
    assert "Python 3.11 or later is needed, and python3 is Python 3.9.2" in line


def test_an_install_that_fails_names_its_log(bare_machine):
    python = 'case "$2" in venv) mkdir -p "$3/bin"; cp "$0" "$3/bin/python";; pip) exit 1;; esac'
    _, line = bare_machine(python)
    assert "install.log" in line


def test_a_termination_that_comes_while_snakemake_holds_its_lock_does_not_hang():
    code = """
import signal, threading
from mathmill.jobs.changes import AGENDA
lock, stopped = threading.Lock(), threading.Event()
def exit_gracefully(*_):  # as Snakemake's scheduler has it
    with lock:
        stopped.set()
signal.signal(signal.SIGTERM, exit_gracefully)
AGENDA.begin()
with lock:
    signal.raise_signal(signal.SIGTERM)
assert stopped.wait() and AGENDA.stopping
"""
    subprocess.run([sys.executable, "-c", code], check=True, timeout=120)


def test_an_interrupted_run_names_the_job_that_it_stopped(tmp_path):
    command = [sys.executable, "-m", "mathmill", "run", "graph"]
    options = {"stderr": subprocess.PIPE, "text": True, "start_new_session": True}
    # A shell starts its background jobs with this signal ignored.
    options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, cwd=tmp_path, **options) as run:
        while not (tmp_path / "results/sample/logs/build_graph.log").exists():
            assert run.poll() is None
            time.sleep(0.02)
        os.killpg(run.pid, signal.SIGINT)
        said = run.stderr.read()
    assert "build_graph was stopped. Its log is results/sample/logs/build_graph.log" in said
    assert len(said) < 500
