"""STAR copied ProofWiki as it was written in 2020, and the dump holds the same pages retyped."""

import pytest

from mathmill.benchmarks.premises.dataset import Dataset, Statement
from mathmill.benchmarks.premises.protocols import Premises
from mathmill.config.retriever import Mining
from mathmill.files.statistics import Statistics
from mathmill.proofwiki.tables import ENTRIES
from mathmill.retriever.content import Copies
from mathmill.retriever.mining import Miner
from mathmill.retriever.overlap import Scored
from mathmill.retriever.pairs import REMOVED
from mathmill.retriever.sources import Sources

# Each statement as STAR would spell it, and as the dump's entry would.
TWINS = {
    "brackets and a template for words": (
        "Let $W = \\left({V, \\omega}\\right)$ be a tame web.\n\n$W$ is taut {{iff}} $W$ is slim.",
        "Let $W = \\struct {V, \\omega}$ be a tame web.\n$W$ is taut if and only if $W$ is slim.",
    ),
    "differentials and bars": (
        r":$\displaystyle \int \frac {\mathrm d t} {7 t + 3} = \frac 1 7 \ln "
        r"\left\vert{7 t + 3}\right\vert + K$",
        r"$\ds \int \frac {\d t} {7 t + 3} = \frac 1 7 \ln \size {7 t + 3} + K$",
    ),
    "fonts, sequences and other names for signs": (
        r"Let $\left\langle{U_k}\right\rangle \subseteq \mathcal G$, $\left\vert{\mathcal G}"
        r"\right\vert \leq 9$. Then $U_9 \cap U_{10} = \varnothing$.",
        r"Let $\sequence {U_k} \subseteq \GG$, $\card \GG \le 9$. Then $U_9 \cap U_{10} = \O$.",
    ),
    "rows of equations": (
        "{{begin-eqn}}\n{{eqn | l = \\operatorname{arcsin} 5 u\n | r = 8 v\n | c = \n}}\n"
        "{{eqn | r = 13 w\n}}\n{{end-eqn",
        "$\\arcsin 5 u = 8 v$\n$= 13 w$",
    ),
    "a quotation": (
        "{{EuclidPropStatement|book=XIV|prop=3|body=To fold a given kite into a given boat.}}",
        "In the words of Euclid:\nTo fold a given kite into a given boat.\n(Book $\\text{XIV}$)",
    ),
    "a gloss that was added later": (
        r":$\tanh 6 \lambda = \sinh 2 \lambda \cosh 4 \lambda + 11$",
        "$\\tanh 6 \\lambda = \\sinh 2 \\lambda \\cosh 4 \\lambda + 11$\n"
        "where $\\tanh$ denotes the hyperbolic tangent, and all arguments are real numbers.",
    ),
}
STAR, DUMP = zip(*TWINS.values(), strict=True)
PREMISE = "Every knot that can be pulled apart by hand was never tied."
OTHERS = (
    "Let $W = \\struct {V, \\omega}$ be a graph with no cycle.\nThen two colours suffice for it.",
    r"$\ds \int t^2 \cos 4 t \rd t = \frac {t \cos 4 t} 8 + \frac {8 t^2 - 1} {32} \sin 4 t + K$",
)


@pytest.mark.parametrize("kind", TWINS)
def test_each_spelling_is_a_copy_of_the_other(kind):
    star, dump = TWINS[kind]
    assert dump in Copies([star]) and star in Copies([dump])


def benchmark(path, queries):
    rows = [Statement(f"{split} {n}", text, split=split, premises=("p",))
            for split, texts in queries.items() for n, text in enumerate(texts)]  # fmt: skip
    Dataset((Statement("p", PREMISE), *rows)).write(path)
    return Premises(dataset=path, validation_share=0.1)


@pytest.mark.parametrize(("scored", "taught"), [(STAR, DUMP), (DUMP, STAR)], ids=["star", "dump"])
def test_no_pair_of_one_dataset_holds_a_scored_query_of_the_other(tmp_path, scored, taught):
    first = benchmark(tmp_path / "first.parquet", {"train": OTHERS[:1], "dev": scored})
    second = benchmark(tmp_path / "second.parquet", {"train": [*taught, *OTHERS]})
    entries = tmp_path / "entries.parquet"
    rows = ({"title": f"Page {n}", "statement": text, "root": str(n), "split": "train"}
            for n, text in enumerate([*taught, *OTHERS]))  # fmt: skip
    ENTRIES.write(entries, rows)
    drawing, counts = Sources(100, 0), Statistics()
    sources = [drawing.benchmark("premises", "other", second), *drawing.graph(entries)]
    settings = Mining(most=100, held_out=2, hard_negatives=0)
    miner = Miner(Scored([first.collection, second.collection]), settings, counts)
    pairs = list(miner.pairs(sources))
    assert {pair.query for pair in pairs if pair.kind == "premises"} == set(OTHERS)
    assert {pair.kind for pair in pairs} == {"premises", "titles", "names"}
    assert all(any(pair.positive in text for text in (*OTHERS, PREMISE)) for pair in pairs)
    assert counts[REMOVED]["titles/proofwiki: holds a scored query"] == len(taught)
