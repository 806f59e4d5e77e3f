from pathlib import Path

import pytest

from mathmill.arxiv.splits import SPLITS, split_of
from mathmill.cli.init import main
from mathmill.config.loading import load_settings, read_yaml
from mathmill.errors import InputError

PAPER = r"\documentclass{article}\begin{document}%s \[ x = %d \] holds.\end{document}"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", ["papers", 'my "théses", #1: {x}\\', "null", "𝔤"])
def test_the_file_names_the_users_papers(name):
    Path(name).mkdir()
    main([name])
    assert load_settings(read_yaml(Path("mathmill.yaml"))).sources.arxiv == [name]


def write_papers(count):
    for number in range(count):
        (paper := Path(f"papers/note{number}/main.tex")).parent.mkdir(parents=True)
        paper.write_text(PAPER % ("We know that " * 50, number))
    Path("papers/prose").mkdir()
    Path("papers/prose/main.tex").write_text(r"\begin{document}No formula.\end{document}")
    main(["papers"])
    return load_settings(read_yaml(Path("mathmill.yaml"))).corpus.shares


@pytest.mark.parametrize("count", [3, 4, 6])
def test_a_few_papers_get_shares_that_leave_no_split_empty(count):
    shares = write_papers(count)
    assert {split_of(f"note{number}", shares) for number in range(count)} == set(SPLITS)
    assert (shares.validation, shares.test) != (0.1, 0.1)


def test_two_papers_are_too_few(caplog):
    write_papers(2)
    assert "Too few of these papers" in caplog.text


def test_an_existing_file_is_kept():
    Path("mathmill.yaml").write_text("mine")
    with pytest.raises(InputError, match="exists already"):
        main([])
    assert Path("mathmill.yaml").read_text() == "mine"


def test_missing_papers_are_named():
    with pytest.raises(InputError, match="absent: no such file"):
        main(["absent"])
    assert not Path("mathmill.yaml").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([""], "'': no such file"),
        (["--out", "caf\udce9.yaml"], "not plain UTF-8 text"),
        (["--out", "x" * 300], "too long"),
    ],
    ids=range(3),
)
def test_a_name_that_cannot_be_used_is_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        main(arguments)


@pytest.mark.parametrize(("papers", "name"), [("My papers!", "My-papers"), ("cpu", "my-cpu")])
def test_the_experiment_gets_a_name_of_its_own(papers, name):
    Path(papers).mkdir()
    main([papers])
    assert load_settings(read_yaml(Path("mathmill.yaml"))).results == Path("results", name)
