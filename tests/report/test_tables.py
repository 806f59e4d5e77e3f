import csv
import io
from dataclasses import replace
from math import nan
from pathlib import Path

import pytest

from mathmill.files.jsonfiles import write_json
from mathmill.report.figures import FIGURES
from mathmill.report.fitting import fitted
from mathmill.report.latex import as_tabular, escape
from mathmill.report.paper import table_files
from mathmill.report.published import published
from mathmill.report.run import Run
from mathmill.report.tables import TABLES, tables_of
from mathmill.retriever.pairs import REMOVED, TRAINED

ROOT = Path(__file__).resolve().parents[2]


def files(run):
    return table_files(run, list(tables_of(run)))


def sheet(name, run):
    return list(csv.DictReader(io.StringIO(files(run)[f"{name}.csv"])))


def ours(name, run):
    """The first row with each key."""
    rows = {}
    for row in sheet(name, run):
        if row["source"] == "this run":
            rows.setdefault(list(row.values())[2], row)
    return rows


def latex(name, run):
    """With its caption and notes."""
    return files(run)[f"floats/{name}.tex"]


def marked(name, run, mark):
    return [line.partition(" & ")[0] for line in latex(name, run).splitlines() if mark in line]


def test_every_table_and_data_figure_of_the_papers_has_a_counterpart():
    wanted = {f"MathBERT, Table {n}" for n in range(1, 7)}
    wanted |= {f"NL-PS, Table {n}" for n in range(1, 6)}
    assert wanted <= {entry["source"] for entry in published().values()}
    assert {name: TABLES[name].counterpart for name in published()} == {
        name: entry["source"] for name, entry in published().items()
    }
    figures = {"MathBERT, Figure 2c", "MathBERT, Figure 4", *(f"NL-PS, Figure {n}" for n in "678")}
    assert figures <= {exhibit.counterpart for exhibit in FIGURES.values()}


def test_every_exhibit_has_its_own_caption_and_a_line_in_the_manual():
    manual, exhibits = (ROOT / "docs/report.md").read_text(), [*TABLES.values(), *FIGURES.values()]
    assert [it.name for it in exhibits if f"`{it.name}`" not in manual] == []
    assert len({it.title for it in exhibits}) == len(exhibits)


def test_seeds_give_a_mean_and_a_standard_deviation(run_of, score):
    run = run_of([score("topics", "bert", value) for value in (0.4, 0.5, 0.6)], seeds=3)
    row = ours("mathbert-table2", run)["bert"]
    parts = [row[f"formula only: F1{part}"] for part in ("", " sd", " low", " high")]
    assert parts == ["50.00", "10.00", "39.00", "61.00"]
    assert r"50.0\hspace{5pt}{\scriptsize $\pm$10.0}" in latex("mathbert-table2", run)
    assert "standard deviations over seeds" in latex("mathbert-table2", run)


@pytest.mark.parametrize(
    ("values", "bold"),
    [((0.3, 0.485, 0.5), ["mathmill"]), ((0.3, 0.5, 0.5), ["BM25", "mathmill"]), ((0.5,) * 3, [])],
)
def test_bold_marks_the_best(run_of, score, values, bold):
    pairs = zip(("tfidf", "bm25", "mathmill"), values, strict=True)
    run = run_of([score("premises", *pair) for pair in pairs])
    assert marked("premise-scores", run, r"\textbf") == bold


def test_a_dagger_marks_a_lead_that_survives_the_correction(run_of, score, lead):
    tests = {"clear": (0.2, 0.001), "narrow": (0.1, 0.03), "worse": (-0.2, 0.001), "x": (0.1, 0.9)}
    scores = [score("retrieval", name, 0.3 + gap) for name, (gap, _) in tests.items()]
    scores += [score("retrieval", "bm25", 0.3), score("retrieval", "random", 0.1)]
    leads = [lead("retrieval", name, "bm25", *test) for name, test in tests.items()]
    run = run_of(scores, [*leads, lead("retrieval", "x", "random", 0.3, 0.001)])
    assert marked("retrieval-scores", run, r"^\dagger") == ["clear"]
    assert "lead over BM25" in latex("retrieval-scores", run)


def test_too_few_units_show_no_interval_or_p_and_say_why(run_of, score, lead):
    scores = [score("topics", "mine", 0.9, nan), score("topics", "tfidf", 0.1, nan)]
    written = files(run_of(scores, [lead("topics", "mine", "tfidf", 0.8, nan, nan)]))
    assert [name for name, text in written.items() if "nan" in text or "dagger" in text] == []
    assert all("fewer than six" in text for name, text in written.items() if "notes/" in name)


@pytest.mark.parametrize(
    ("task", "name"),
    [
        ("retrieval", "retrieval-scores"),
        ("search", "mathbert-table1"),
        ("topics", "mathbert-table2"),
        ("headlines", "mathbert-table4"),
        ("premises", "premise-scores"),
    ],
)
def test_a_users_system_is_in_its_tasks_table_and_tests(run_of, score, lead, task, name):
    scores = [score(task, "any.name", 0.5), score(task, "random", 0.1)]
    run = run_of(scores, [lead(task, "any.name", "random", 0.4, 0.001)])
    assert list(ours(name, run)) == ["random", "any.name"]
    assert ours(f"{task}-differences", run)["any.name vs random"]["verdict"] == "better"


def test_one_seed_calls_no_training_better(run_of, lead):
    run = run_of([], [lead("topics", "mathbert", "bert", 0.1, 0.001)])
    assert ours("topics-differences", run)["mathbert vs bert"]["verdict"] == "one seed"


@pytest.mark.parametrize(
    ("name", "caveat"),
    [
        ("retrieval-scores", "may have seen Stack Exchange"),
        ("retrieval-judged", "a random order scores high"),
        ("mathbert-table1", "tuned on NTCIR-12's topics"),
        ("mathbert-table5", "one seed"),
    ],
)
def test_a_table_states_its_caveat(hostile_run, name, caveat):
    assert caveat in latex(name, hostile_run)


@pytest.mark.parametrize(
    ("settings", "warned"),
    [
        ({"encoders": {}}, False),
        ({"encoders": {"mine": "a/model"}}, True),
        ({"retrieval": {"encoder": "unscored"}}, True),
    ],
)
def test_only_an_encoder_may_have_seen_the_collection(write_run, tmp_path, settings, warned):
    write_run(tmp_path, {system: [0.5] * 12 for system in ("bm25", "mine", "mathmill")})
    write_json(tmp_path / "settings.json", {"version": 1, "settings": settings})
    assert ("Stack Exchange" in latex("retrieval-scores", Run.open(tmp_path))) == warned


def test_the_retrievers_pairs_are_counted_by_source(run_of):
    run = run_of()
    run.statistics[TRAINED].update({"premises/star": 30, "own/file-1": 5})
    run.statistics[REMOVED].update({"premises/star: a copy": 2, "premises/star: a query": 1})
    rows = ours("retriever-pairs", run)
    assert {key: (row["training"], row["removed"]) for key, row in rows.items()} == {
        "premises/star": ("30", "3"),
        "own/file-1": ("5", "0"),
        "all": ("35", "3"),
    }
    assert "Premises, STAR" in latex("retriever-pairs", run)


def test_the_papers_grid_reads_the_right_systems_on_the_test_split(run_of, score):
    values = {"tfidf": 0.1, "pvdbow": 0.2, "tfidf-characters": 0.3, "pvdbow-expressions-50": 0.4}
    scores = [score("premises", *pair) for pair in values.items()]
    rows = ours("nlps-table2", run_of([*scores, score("premises", "tfidf", 0.9, split="dev")]))
    assert [
        [row[c] for c in ("TF-IDF", "PV-DBOW: 50", "PV-DBOW: 100")] for row in rows.values()
    ] == [
        ["", "0.400", ""],
        ["0.100", "", "0.200"],
        ["0.300", "", ""],
    ]


def test_quoted_figures_stand_apart_with_their_note(run_of, score):
    rows = sheet("mathbert-table1", run_of([score("search", "mathbert", 0.5)]))
    [quoted] = [row for row in rows if row["system"] == "Approach0"]
    assert (quoted["source"], quoted["block"]) == ("quoted", "Quoted from MathBERT, Table 1")
    assert quoted["harmonic mean"] == "63.14"
    assert "official judgments" in rows[0]["notes"]


def test_only_what_was_run_is_shown(run_of, score):
    assert list(files(run_of())) == ["numbers.tex"]
    run = run_of([score("topics", "tfidf", 0.5)])
    [(exhibit, table)] = tables_of(run)
    assert (exhibit.name, table.columns) == ("mathbert-table2", ["formula only: F1"])
    assert list(ours(exhibit.name, run)) == ["tfidf"]


def test_only_the_samples_tables_warn(hostile_run):
    assert all("mean nothing" in table.notes[-1] for _, table in tables_of(hostile_run))
    real = files(replace(hostile_run, is_sample=False))
    assert not any("mean nothing" in text for text in real.values())


def test_no_csv_cell_is_a_spreadsheet_formula(hostile_run):
    sheets = (text for name, text in files(hostile_run).items() if name.endswith(".csv"))
    cells = [cell for text in sheets for row in csv.reader(io.StringIO(text)) for cell in row]
    assert any("HYPERLINK" in cell for cell in cells)
    signed = {cell for cell in cells if cell.startswith(("=", "+", "-", "@", "\t"))}
    assert signed == {"-0.100", "-0.105", "-0.095", "-0.5000"}


def test_latex_shows_text_as_it_is():
    assert escape(r"\x_1 & 5% é α 数") == r"\textbackslash{}x\_1 \& 5\% \'{e} $\alpha$ {[}U+6570]"


def test_only_arithmetic_is_set_as_maths(hostile_run):
    text = latex("mathbert-table6", hostile_run)
    assert r"1 & $\frac{a+b}{c+d}$" in text
    assert r"\input" not in text and r"\def" not in text and "^^" not in text


@pytest.mark.parametrize("name", ["premise-scores", "retrieval-scores"])  # too tall, too wide
def test_a_table_in_parts_loses_no_score(hostile_run, name):
    [table] = [table for exhibit, table in tables_of(hostile_run) if exhibit.name == name]
    parts = fitted(table)
    assert len(parts) > 1
    assert sum(len(list(part.table.numbers())) for part in parts) == len(list(table.numbers()))
    assert files(hostile_run)[f"{name}-part2.tex"].endswith(as_tabular(parts[1]))
