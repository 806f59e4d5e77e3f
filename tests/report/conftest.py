"""Made-up runs, in the forms that the stages write."""

import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest

from mathmill.config.report import Report
from mathmill.evaluation.outcomes import Outcome, Results
from mathmill.evaluation.resampling import Measured
from mathmill.evaluation.rows import Comparison, Score, write_comparisons, write_scores
from mathmill.evaluation.stored import OUTCOMES, unit_rows
from mathmill.files.statistics import Statistics
from mathmill.report.estimates import pool_differences, pool_scores
from mathmill.report.run import Run

HOSTILE = (
    r'=HYPERLINK("x") \input{secret} $a_1^ & 100% #{ ~',
    "[3pt] <script>alert(1)</script>",
    "*Erdős, Gödel 数学\n\nα\x00",
)
PROTOCOLS = {
    "retrieval": ("stacks", "dev", "all documents", "nDCG@10"),
    "search": ("ntcir12", "concrete", "re-ranking", "bpref harmonic mean"),
    "topics": ("topicmath", "test", "formula only", "f1"),
    "headlines": ("questions", "test", "all questions", "ROUGE-1"),
    "premises": ("star", "test", "all candidates", "MAP"),
}


def _score(task, system, value, margin=0.01, **changes):
    dataset, split, setting, metric = PROTOCOLS[task]
    row = Score(task, dataset, split, system, setting, metric, value, 0, 0, 50)
    return replace(row, low=value - margin, high=value + margin, **changes)


def _lead(task, system, baseline, difference, p, margin=0.005, **changes):
    dataset, split, setting, metric = PROTOCOLS[task]
    names = (task, dataset, split, system, baseline, setting, metric)
    row = Comparison(*names, difference, difference - margin, difference + margin, p, 50)
    return replace(row, **changes)


def _run(scores=(), comparisons=(), seeds=1, **report):
    differences = pool_differences(comparisons, seeds)
    return Run(pool_scores(scores), differences, seeds, report=Report(**report))


def _write_run(folder, systems, queries="abcdefghijkl"):
    """A run on `stacks`, from each system's MAP on each query. Its nDCG@10 is half of that."""
    outcomes = {}
    for system, values in systems.items():
        measures = {"MAP": Measured.mean(values), "nDCG@10": Measured.mean(np.divide(values, 2))}
        outcomes[system] = [Outcome("dev", "all documents", queries, measures, list(measures))]
    results = Results("retrieval", "stacks", outcomes)
    write_scores(folder / "metrics.tsv", results.scores())
    write_comparisons(folder / "comparisons.tsv", results.comparisons())
    OUTCOMES.write(folder / "outcomes.parquet", unit_rows(results))


def _compile(folder, name="preview"):
    """The log of a document that has compiled, with nothing out of its place."""
    if not shutil.which("pdflatex"):
        pytest.skip("needs pdflatex")
    command = ["pdflatex", "-halt-on-error", "-no-shell-escape", "-interaction=nonstopmode", name]
    done = subprocess.run(command, cwd=folder, capture_output=True, timeout=300)
    log = done.stdout.decode(errors="replace")
    assert done.returncode == 0, log[-2000:]
    assert [line for line in log.splitlines() if "Overfull" in line or "too large" in line] == []
    return log


@pytest.fixture(scope="session")
def score():
    return _score


@pytest.fixture(scope="session")
def lead():
    return _lead


@pytest.fixture(scope="session")
def run_of():
    return _run


@pytest.fixture(scope="session")
def write_run():
    return _write_run


@pytest.fixture(scope="session")
def pdflatex():
    return _compile


@pytest.fixture(scope="session")
def hostile_run():
    """Every task has scores, and every name that a user or a source chooses is hostile."""
    systems = ("tfidf", "mathbert-no-opt", "mathbert-pairwise", "my_own", "mathmill")
    scores = [_score(task, s, 0.1 * n) for task in PROTOCOLS for n, s in enumerate(systems, 1)]
    scores += [_score("topics", "tfidf", 0.25, metric=f"f1: {name}") for name in HOSTILE]
    scores += [_score("premises", "tfidf", 0.25, setting=f"within {name}") for name in HOSTILE]
    scores += [_score("premises", f"system{n}", 0.1) for n in range(60)]
    scores += [_score("retrieval", "tfidf", 0.1, metric=f"recall@{n}") for n in range(20)]
    scores += [_score("retrieval", "random", 0.7, setting="judged documents", metric="nDCG′")]
    statistics = Statistics()
    for group in ("Topic formulas by class", "Entries by category", "Papers skipped"):
        statistics[group].update(HOSTILE)
    for group in ("Papers by split", "Formulas by split"):
        statistics[group].update(["train"])
    statistics["Premises for each entry"].update({"0": 5000, "3": 1, "999": 1})
    statistics["Systems that failed"][f"broken: {HOSTILE[1]}"] += 1
    formulas = [r"\frac{a+b}{c+d}", r"\input{secret}", r"x$ \def\x{\x}\x $", "-1^^5cend", "{"]
    ranking = [{"latex": latex, "cosine": -0.5} for latex in formulas]
    matrices = {system: [[2, 1, 0], [0, 0, 0], [0, 1, 1]] for system in ("mathbert", "mathmill")}
    history = [{"step": 1, "split": "train", "tokens_per_second": 9, "waiting_for_data": 0.1}]
    own = {"caption": HOSTILE[0], "datasets": ["stacks", "topicmath"], "systems": systems}
    report = {
        "names": {"my_own": HOSTILE[0], "stacks": HOSTILE[2], "nDCG@10": "W" * 60},
        "tables": {"my_table": {**own, "intervals": True}},
        "figures": {"my_bars": own, "my_lines": {**own, "kind": "lines", "width": "page"}},
    }
    return replace(
        _run(scores, [_lead("topics", "mathmill", "tfidf", -0.1, 0.0001)], **report),
        is_sample=True,
        encoders={"my_own"},
        statistics=statistics,
        histories={"full": history, "no-opt": history},
        similarity={"rankings": {"mathbert": ranking, "bert": ranking}},
        confusions={"classes": HOSTILE, "matrices": {"formula only": matrices}},
    )
