"""The sample's tables, figures and pages."""

import csv
import re
import shutil
import subprocess

import pytest

from mathmill.report.figures import FIGURES
from mathmill.report.tables import TABLES

DRAWN = set(FIGURES) - {"pretraining-progress"}  # the sample takes no snapshots


@pytest.fixture(scope="module")
def results(sample_run):
    return sample_run / "results/sample"


def rows(path, delimiter=","):
    with path.open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream, delimiter=delimiter))


@pytest.mark.parametrize(
    ("table", "column", "task", "setting", "metric"),
    [
        ("mathbert-table1", "full", "search", "re-ranking", "bpref full"),
        ("mathbert-table2", "with context: F1", "topics", "with context", "f1"),
        ("mathbert-table4", "ROUGE-L", "headlines", "all questions", "ROUGE-L"),
    ],
)
def test_a_table_holds_the_runs_scores(results, table, column, task, setting, metric):
    scored = {
        (row["system"], f"{100 * float(row['value']):.2f}")
        for row in rows(results / "metrics.tsv", "\t")
        if (row["task"], row["setting"], row["metric"]) == (task, setting, metric)
    }
    shown = {(row["system"], row[column]) for row in rows(results / f"tables/{table}.csv")}
    assert scored and scored <= shown


def test_the_sample_fills_the_tables_and_figures(results):
    tables, figures = (
        {p.stem for p in results.glob(it)} for it in ("tables/*.csv", "figures/*.pdf")
    )
    not_run = {"mathbert-table5", "retrieval-judged", "retrieval-arqmath", "retriever-pairs"}
    assert set(TABLES) - tables <= not_run
    assert figures == DRAWN


def test_the_page_shows_every_figure_and_needs_no_other_file(results):
    page = (results / "report.html").read_text(encoding="utf-8")
    assert "its scores mean nothing" in page
    assert re.findall(r'src="(.{22})', page) == ["data:image/png;base64,"] * len(DRAWN)
    assert "<script" not in page and "<math" in page


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_preview_compiles_with_no_overfull_box(results, tmp_path):
    command = ["pdflatex", "-halt-on-error", f"-output-directory={tmp_path}", "preview"]
    done = subprocess.run(command, cwd=results, input=b"", capture_output=True, timeout=300)
    log = done.stdout.decode(errors="replace")
    assert done.returncode == 0, log[-2000:]
    assert not re.findall(r".*(?:Overfull|too large).*", log)


def test_snakemakes_own_report_has_every_file_with_a_caption(mathmill, results, tmp_path):
    done = mathmill(results.parents[1], "run", "--report", tmp_path / "own.html")
    assert done.returncode == 0, done.stderr
    page = (tmp_path / "own.html").read_text(encoding="utf-8")
    files = [*results.glob("tables/*.*"), *results.glob("figures/*.*")]
    assert files and [path.name for path in files if path.name not in page] == []
    assert "Bold marks the best score" in page
