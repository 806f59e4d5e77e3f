"""The README and the tutorial as a reader follows them, from a wheel in an empty folder."""

import json
import os
import re
import shutil
import signal
import subprocess
from urllib.request import ProxyHandler, build_opener

import pytest

from mathmill.evaluation.rows import read_comparisons, read_scores

BLOCK = re.compile(r"(?:(Save this as|Add this to) `([^`]+)`:\n\n)?```(\w+)\n(.*?)```", re.S)
# `installed` stands for the first two. The doctor would ask arXiv's bucket and Slurm.
LEFT_OUT = ("python3 -m venv ", "pip install ", "mathmill doctor ")
# These need a network or a cluster, so they are only planned. test_install.py runs the sample.
PLANNED = re.compile(r"mathmill run( --preset paper.*| --configfile papers.yaml| # .* sample.*)")
BUILT_IN = {"random", "popularity", "neighbours", "bm25", "mathmill"}
BROKEN = """\
import os

class Raises:
    def predict(self, data):
        return 1 / 0

class Crashes:
    def predict(self, data):
        os._exit(3)

class Copies:
    def __init__(self, seed):
        assert seed == 0

    def predict(self, data):
        sign, hits = __import__("evaluate").SIGN, data.runs["bm25"]
        os.chdir("/")
        return {q: {d: sign * rank for rank, d in enumerate(hits[q])} for q in data.queries}
"""
MORE = """\
preset: blank
name: more
benchmarks: {exercises: sample/exercises}
encoders: {tiny: "%s"}
retrieval: {encoder: tiny}
systems:
  tfidf: false
  raises: {task: retrieval, uses: "others.py:Raises"}
  crashes: {task: retrieval, uses: "others:Crashes"}
  absent: {task: retrieval, uses: "nowhere.py:Class"}
  copies: {task: retrieval, uses: "others.py:Copies", built_on: [bm25]}
  filed: {task: retrieval, predictions: {exercises/dev: theirs.run}}
  bad-file: {task: retrieval, predictions: {exercises/dev: bad.run}}
"""


@pytest.fixture(scope="module")
def follow(root, installed, tmp_path_factory):
    """Save a page's files and type its commands. Give the folder, and what each command printed."""
    path = f"{installed / 'bin'}{os.pathsep}{os.environ['PATH']}"
    env = os.environ | {"PATH": path, "PYTHONPATH": "", "HF_HUB_OFFLINE": "1"}

    def read(page):
        folder, said = tmp_path_factory.mktemp("empty folder"), {}
        for verb, name, language, block in BLOCK.findall((root / page).read_text()):
            assert bool(name) != (language == "sh"), block
            if name:
                with (folder / name).open("x" if verb == "Save this as" else "a") as file:
                    file.write(block)
            else:
                said |= dict(type_in(line, cwd=folder, env=env) for line in block.splitlines())
        return folder, said

    return read


def type_in(line, **options):
    command = line.partition("  #")[0].strip()
    if line.startswith(LEFT_OUT) or ("pdflatex" in command and not shutil.which("pdflatex")):
        return command, None
    if command.startswith("mathmill serve"):
        return command, served(f"exec {command} --port 0", **options)
    flags = " -n --verbose" if PLANNED.match(" ".join(line.split())) else ""
    words = ["bash", "-ec", command + flags]
    done = subprocess.run(words, input="", capture_output=True, text=True, **options)
    assert done.returncode == 0, (line, done.stdout[-2000:], done.stderr[-2000:])
    return command, done


def served(command, **options):
    with subprocess.Popen(["bash", "-c", command], stdout=subprocess.PIPE, **options) as server:
        try:
            [address] = re.findall(r"http://\S+", server.stdout.readline().decode())
            with build_opener(ProxyHandler({})).open(f"{address}api/search?q=x%5E2") as answer:
                return answer.read().decode()
        finally:
            server.send_signal(signal.SIGTERM)


@pytest.fixture(scope="module")
def readme(follow):
    return follow("README.md")


@pytest.fixture(scope="module")
def tutorial(follow):
    return follow("docs/tutorial.md")


@pytest.fixture(scope="module")
def more(tutorial, tiny_bert, mathmill):
    folder = tutorial[0]
    theirs = (folder / "results/pairs/runs/retrieval/exercises/dev/bm25.run").read_text()
    files = {"others.py": BROKEN, "evaluate.py": "SIGN = -1\n", "more.yaml": MORE % tiny_bert}
    for name, text in (files | {"theirs.run": theirs, "bad.run": theirs + theirs}).items():
        (folder / name).write_text(text)
    return mathmill(folder, "run", "--configfile", "more.yaml")


def maps(folder, name):
    scores = read_scores(folder / "results" / name / "metrics.tsv")
    return {score.system: score.value for score in scores if score.metric == "MAP"}


def check_page(folder, log, figure):
    if not shutil.which("pdflatex"):
        pytest.skip("needs pdflatex")
    text = (folder / log).read_text(errors="replace").replace("\n", "")
    assert "(1 page," in text and "Overfull" not in text
    assert f"tables/floats/{figure}.tex" in text and f"figures/{figure}.pdf" in text


def test_the_readme_ends_in_a_page_with_the_readers_table_and_figure(root, readme):
    folder, score = readme[0] / "paper", f"{maps(readme[0], 'mine')['words']:.3f}"
    assert re.search(rf"Shared words & \S*{score}", (folder / "tables/main.tex").read_text())
    numbers = (folder / "tables/numbers.tex").read_text()
    [key] = re.findall(r"\\score({.*?})", (root / "README.md").read_text())
    assert f"{key}{{{score}}}" in numbers
    check_page(folder, "preview.log", "main")


def test_the_tutorial_ends_in_a_paper_with_both_experiments(tutorial):
    table = (tutorial[0] / "tables/lengths.tex").read_text()
    for name in ("pairs", "triples"):
        assert re.search(rf"\({name}\) & \S*{maps(tutorial[0], name)['overlap']:.3f}", table)
    check_page(tutorial[0], "paper.log", "lengths")


def test_ones_own_papers_need_one_download_and_no_benchmark(readme, planned):
    jobs = planned(readme[1]["mathmill run --configfile papers.yaml"])
    assert {"pretrain_encoder full", "write_report"} <= jobs
    assert [job.split()[0] for job in jobs if re.search("download|system", job)] == [
        "download_model"
    ]


def test_a_bare_run_says_that_it_reads_the_folders_settings(readme):
    assert "Using the settings in mathmill.yaml" in readme[1]["mathmill run"].stderr


def test_the_readme_searches_in_the_shell_and_in_a_browser(readme):
    [found] = (done for command, done in readme[1].items() if "mathmill search" in command)
    assert re.match(r"1\t.*\^\{2\}.*\+.*\^\{2\}", found.stdout)
    assert json.loads(readme[1]["mathmill serve my-index"])["hits"]


def test_the_wheel_has_the_slurm_profile(readme):
    done = readme[1]["mathmill run --preset paper --site site.yaml"]
    assert "\nrule pretrain_encoder:" in done.stdout
    assert "workflow/profiles/slurm" in done.stdout + done.stderr


def test_the_readers_system_has_a_paired_test(tutorial):
    folder, said = tutorial
    found = maps(folder, "pairs")
    assert set(found) == {*BUILT_IN, "tfidf", "overlap"}
    assert found["overlap"] > found["random"]
    tests = read_comparisons(folder / "results/pairs/comparisons.tsv")
    baselines = {it.baseline for it in tests if (it.system, it.metric) == ("overlap", "MAP")}
    assert baselines == {"mathmill", max(("bm25", "tfidf"), key=found.get)}
    assert "\toverlap\tmathmill\t" in said["grep overlap results/pairs/comparisons.tsv"].stdout


def test_the_second_experiment_stands_beside_the_first_and_shares_its_work(tutorial):
    folder, said = tutorial
    first, second = maps(folder, "pairs"), maps(folder, "triples")
    assert [system for system in first if first[system] != second[system]] == ["overlap"]
    for system in first:
        run = f"runs/retrieval/exercises/dev/{system}.run"
        shared = (folder / "results/pairs" / run).samefile(folder / "results/triples" / run)
        assert shared == (system != "overlap")
    compared = said["mathmill compare pairs triples --changed"].stdout
    assert re.search(r"systems.overlap.params.n +2 +3\n", compared)
    assert re.search(rf"MAP +overlap +{first['overlap']:.4f} +{second['overlap']:.4f}", compared)


@pytest.mark.parametrize(
    "cause",
    [
        "raises failed: others.py:Raises: ZeroDivisionError: division by zero (others.py, line 5)",
        "crashes failed: others:Crashes: its process exited with status 3",
        "absent failed: nowhere.py: no such file",
        "bad-file failed: bad.run, line 361:",
    ],
)
def test_a_failing_system_is_named_with_its_cause(more, cause):
    assert more.returncode and cause in more.stderr


def test_it_costs_no_other_system_its_scores(tutorial, more):
    found = maps(tutorial[0], "more")
    assert set(found) == BUILT_IN | {"mathmill-no-model", "tiny", "copies", "filed"}
    assert found["copies"] == found["filed"] == found["bm25"]
    assert "ZeroDivisionError" in (tutorial[0] / "results/more/report.html").read_text()


def test_an_edit_to_an_imported_module_reruns_its_systems_alone(tutorial, more, mathmill, planned):
    def rerun():
        done = mathmill(tutorial[0], "run", "--configfile", "more.yaml", "-n", "--verbose")
        return {job.rpartition("/")[2] for job in planned(done) if job.startswith("run_system")}

    failed = rerun()
    assert failed == {"raises", "crashes", "absent", "bad-file"}
    (tutorial[0] / "evaluate.py").write_text("SIGN = +1\n")
    assert rerun() == failed | {"copies"}
