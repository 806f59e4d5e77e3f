import io
import json
import re
import shutil
from pathlib import Path

import pytest

from mathmill.benchmarks.premises.dataset import Statement
from mathmill.benchmarks.premises.protocols import Premises
from mathmill.cli.display.premises import Display
from mathmill.cli.main import main
from mathmill.cli.premises import _as_text
from mathmill.config.premises import Premises as Settings
from mathmill.systems.interface import Recipe
from mathmill.systems.retrieval.recommender.system import Suggestion
from mathmill.systems.running import fit_and_predict

FOLDER = "results/sample/premises/star/recommender"
RELEASED = Path(__file__).parents[1] / "released/run/premises/proofwiki/recommender"
SEQUENCES = (
    r"Let $\sequence {a_n}$ be a convergent real sequence. Then $\sequence {-a_n}$ converges."
)


@pytest.fixture(scope="module")
def finished_run(star, tiny_bert, tmp_path_factory):
    work, task = tmp_path_factory.mktemp("work"), Premises(dataset=star)
    params = {"settings": Settings().biencoder, "seed": 0, "encoder": tiny_bert}
    first = Recipe("mathmill.systems.retrieval.biencoder:Biencoder", params)
    second = Recipe("mathmill.systems.retrieval.recommender.system:Recommender")
    list(fit_and_predict(task, first, {}, {}, work / "biencoder"))
    list(fit_and_predict(task, second, {}, {"biencoder": work / "biencoder"}, work / FOLDER))
    return work


@pytest.fixture
def premises(finished_run, monkeypatch, capsys):
    def run(*arguments, stdin=b""):
        monkeypatch.chdir(finished_run)
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(stdin))))
        main(["premises", *arguments])
        return capsys.readouterr().out

    return run


def test_prints_ranked_premises_with_their_text(premises):
    out = premises(SEQUENCES, "--top", "3")
    assert "\n  3. " in out and "  4. " not in out
    assert "is convergent to $l$" in out
    assert not {"statement", "https"} & set(re.findall(r"\w+", out))
    assert "{{" not in out and r"\sequence" not in out.partition("\n")[2]


def test_titled_premises_come_before_star_and_only_the_wikis_have_links(
    premises, finished_run, tmp_path
):
    def first():
        asked = ["Let $G$ be a cyclic group. Then $G$ is abelian.", "--model", str(tmp_path)]
        fields = json.loads(premises(*asked, "--json"))["premises"][0]
        return premises(*asked, "--top", "1").strip().splitlines()[2:], fields

    datasets = tmp_path / "premises"
    shutil.copytree(finished_run / FOLDER, datasets / "star/recommender")
    shutil.copytree(RELEASED, datasets / "zoo/recommender")
    (datasets / "zoo/entries.parquet").touch()
    lines, fields = first()
    assert lines[0].startswith("  1. Definition:Group (score ")
    assert "https" not in lines[-1] and fields["url"] is None

    shutil.copytree(RELEASED, datasets / "proofwiki/recommender")
    lines, fields = first()
    assert lines[2].startswith(r"     We call $(G, \circ)$ a group if")
    assert lines[-1].strip() == fields["url"] == "https://proofwiki.org/wiki/Definition:Group"
    assert r"\struct {G, \circ}" in fields["text"] and r"\struct" not in fields["clean_text"]


def test_a_long_or_hostile_premise_does_not_take_over_the_terminal():
    premise = Statement("1", "\x1b[2J\tcleared\n" + "line\n" * 99, "lem:\u202eone\nmore")
    ranked = [(Suggestion(premise, 1), Display(has_pages=False).show(premise))]
    lines = _as_text("x", ranked).splitlines()[2:]
    assert lines[:2] == ["  1. lem:\ufffdone more (score 1.00)", "     \ufffd[2J cleared"]
    assert lines[21:] == ["     ... (--json gives all 100 lines)"]


def test_one_answer_for_each_line_however_odd(premises):
    lines = [SEQUENCES, "qqq", "$", r"$\frac{{{", "'''", "群 \x00"]
    out = premises("--json", "--top", "100", stdin="\r\n\r\n".join(lines).encode("utf-8-sig"))
    answers = [json.loads(line) for line in out.splitlines()]
    assert [answer["statement"] for answer in answers] == lines
    assert {len(answer["premises"]) for answer in answers} == {60}
    assert "NaN" not in out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["x", "--model", "nowhere"], "no premise recommender in nowhere"),
        (["x", "--dataset", "nlps"], "no nlps recommender in results/"),
        (["x" * 100_001], "100,000 characters at most"),
    ],
)
def test_a_mistake_gets_one_line(premises, arguments, message):
    with pytest.raises(SystemExit, match=message):
        premises(*arguments)
