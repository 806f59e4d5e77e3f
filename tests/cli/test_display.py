"""Premises as `mathmill premises` shows them."""

import random
from urllib.parse import unquote, urlsplit

import pytest

from mathmill.benchmarks.premises.dataset import STORED, Dataset, Statement
from mathmill.cli.display.notation import written_out
from mathmill.cli.display.premises import Display, Shown
from mathmill.formula import parse

REALS, SCRIPT_F = "\N{DOUBLE-STRUCK CAPITAL R}", "\N{SCRIPT CAPITAL F}"


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        (r"\map f x + \map {g'} {a, b}", "f(x) + g'(a, b)"),
        (
            r"\struct {W, \circ} = \tuple {\set {1, 2}, \size {\map \sin u} }",
            r"(W, \circ) = (\{1, 2\}, |\sin(u)|)",
        ),
        (r"\sequence a b \in \hointr 0 {\norm v}", r"\langle a\rangle b \in [0, \|v\|)"),
        (r"\ds \sum_{k \mathop = 1} x^\paren k \rd x", r"\sum_{k = 1} x^{(k)} d x"),
        (
            r"\overline \R \times \FF \divides \Re z",
            rf"\overline {REALS} \times {SCRIPT_F} \mid \Re z",
        ),
        (r"\left({n + 1}\right) \left\vert{z}\right\vert \left. y \right|", "(n + 1) |z|  y |"),
        (r"\left({n \choose k}\right) \paren {a \over b}", r"({n \choose k}) ({a \over b})"),
        (r"\left({a} {b}\right) \leftarrow 30 \degrees", r"({a} {b}) \leftarrow 30 ^\circ"),
        (r"\set {x: \text{$x$ is odd} }", r"\{x: \text{$x$ is odd}\}"),
        (r"$\map f$ and {\paren} \set {x \\ds", None),
        (r"\pmod 3 \overset a = \op {A\ } \setminus \mathop {lim}", None),
    ],
)
def test_macros_are_written_out_and_all_else_is_kept(written, shown):
    assert written_out(written) == (shown or written)


def formula(draw, depth):
    shapes = [r"\map f {%s}", r"\paren {%s} y", r"\size {%s}", r"\set {%s}", r"\frac {%s} 2"]
    shapes += [r"\floor {%s} z", r"\openint \alpha {%s}", r"\sqbrk {%s}^2", r"\R \times {%s}"]
    return draw.choice(shapes) % formula(draw, depth - 1) if depth else draw.choice(["x + 1", "u"])


def test_the_parser_reads_one_meaning_in_both_spellings():
    draw = random.Random(0)
    for written in (formula(draw, 3) for _ in range(200)):
        if written.count(r"\size") < 2:  # bare bars do not say which of them open
            assert parse(written_out(written)).tree == parse(written).tree, written


def test_nesting_has_no_limit():
    assert written_out(r"\paren {" * 3000 + "x" + "}" * 3000) == "(" * 3000 + "x" + ")" * 3000


def test_no_text_is_an_error():
    draw, pieces = random.Random(0), r"{ } {{ }} $ | = \ \map \left \right ^ x eqn [[ ''' :".split()  # noqa: SIM905
    for _ in range(300):
        text = "".join(draw.choices([*pieces, " ", "\n", "\ufdd0"], k=12))
        assert Display(has_pages=False).show(Statement("7", text)).name


@pytest.mark.parametrize(
    ("stored", "clean"),
    [
        (
            "A web is '''taut''' {{iff}}:\n\n\n:$\\map f x = y''$",
            "A web is taut if and only if:\n$f(x) = y''$",
        ),
        (
            "{{begin-axiom}}\n{{axiom|n = W1\n|lc= Slack\n|q = \\forall a\n"
            "|m = a \\le \\size a}}\n{{end-axiom",
            "$(W1)$ Slack $\\forall a: a \\le |a|$",
        ),
        ("{{explain|Why?}}{{Definition:Web/Taut}}", "(See Definition:Web/Taut.)"),
        (
            "Theorem\nNew contributors: Leave this.\nTheorems on webs are few.",
            "Theorems on webs are few.",
        ),
    ],
)
def test_markup_is_cleaned(stored, clean):
    assert Display(has_pages=False).show(Statement("7", stored)).clean_text == clean


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Webs are\n\ntaut.", "Webs are taut."),
        (
            "Let $W$ be a web, and let its slack be given by $s = a + b + c$ as usual.",
            "Let $W$ be a web, and let its slack be given by $s = a + b + c$ ...",
        ),
        ("x" * 500, "x" * 110 + " ..."),
        ("{{WIP}}", "statement 7"),
    ],
)
def test_the_opening_words_stand_for_a_missing_title(text, name):
    shown = Display(has_pages=False).show(Statement("7", text))
    assert (shown.name, shown.url) == (name, None)


def test_a_link_leads_back_to_its_title():
    title = 'Is Möbius\'s "Web" 100% Taut?/A+B & C*'
    url = Display(has_pages=True).show(Statement(title, "Yes.", title)).url
    parts = urlsplit(url)
    assert url.isascii() and not set(url) & set(" '\"?&+")
    assert (parts.netloc, unquote(parts.path)) == (
        "proofwiki.org",
        "/wiki/" + title.replace(" ", "_"),
    )


def test_an_authors_latex_is_left_alone():
    text = r"* The ``web'' $\set{x}$ is {{taut}}."
    assert Display(has_pages=False).show(Statement("a", text, "a")) == Shown("a", text, None)


@pytest.mark.parametrize(
    ("place", "titles", "has_pages"),
    [
        ("premises/proofwiki/recommender", ["Webs are Taut"], True),
        ("copy", ["Definition:Taut Web", "Webs are Taut"], True),
        ("copy", ["Definition:Web", "lem:taut", "webs.tex:12"], False),
        ("premises/naturalproofs/recommender", ["Theorem 3.1 on webs"], False),
        ("premises/star/recommender", ["", ""], False),
    ],
)
def test_only_the_wikis_titles_get_links(tmp_path, place, titles, has_pages):
    (tmp_path / place).mkdir(parents=True)
    Dataset(tuple(Statement(it, "x", it) for it in titles)).write(tmp_path / place / STORED)
    assert Display.of(tmp_path / place).has_pages == has_pages


def test_a_latex_project_gets_no_links_when_its_recommender_lies_in_the_store(tmp_path):
    stored, dataset = tmp_path / "store/premises/book/recommender", tmp_path / "run/premises/book"
    for folder in (stored, dataset):
        folder.mkdir(parents=True)
    Dataset((Statement("a", "x", "Definition:Taut Web"),)).write(stored / STORED)
    (dataset / "entries.parquet").touch()
    (dataset / "recommender").symlink_to(stored)
    assert not Display.of(dataset / "recommender").has_pages
