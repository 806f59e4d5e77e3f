import shutil
from random import Random

import numpy as np
import pytest
import torch

from mathmill import Index
from mathmill.errors import InputError
from mathmill.files import arrays
from mathmill.model.folders import save_checkpoint
from mathmill.model.scratch import learn_word_pieces, random_bert
from mathmill.search.dense import Dense
from mathmill.search.fusion import fuse
from mathmill.search.index import Hit
from mathmill.search.structure import candidates

FORMULAS = {
    "Pythagoras:é": "a^2+b^2=c^2",
    "circle": "x^2+y^2=r^2",
    "lines": "α\n\u2028+1",
    "7": "7",
}


@pytest.fixture
def folder(tmp_path):
    Index.build(FORMULAS, tmp_path / "index")
    return tmp_path / "index"


def save_model(folder, seed):
    torch.manual_seed(seed)
    tokenizer = learn_word_pieces(lambda: ["a b c x y"], 200)
    save_checkpoint(folder, random_bert(len(tokenizer), 2, 8, 2), tokenizer)
    return folder


def test_hits_carry_the_ids_and_latex_that_were_given(folder):
    index = Index.open(str(folder))
    assert len(index) == len(FORMULAS)
    for name, latex in FORMULAS.items():
        assert index.search(latex, top=1) == [Hit(name, latex, 1.0)]


@pytest.mark.parametrize(
    ("query", "message"),
    [
        (r" \, ", "is empty"),
        ("}", r"not a formula \(unopened\)"),
        ("x" * 20_001, "more than 20,000 characters"),
        (r"\qvar{a}", "only a wildcard"),
    ],
    ids=range(4),
)
def test_a_query_with_nothing_to_match_is_refused(folder, query, message):
    with pytest.raises(InputError, match=message):
        Index.open(folder).search(query)


def test_a_broken_query_is_answered_with_a_warning(folder, caplog):
    assert Index.open(folder).search("a^2+b^2=(c^")[0].id == "Pythagoras:é"
    assert "is broken" in caplog.text


@pytest.mark.parametrize(
    ("pairs", "message"),
    [([("a", "x"), ("a", "y")], "'a' is used more than once"), ([("a", "}")], "nothing to index")],
)
def test_a_failed_build_leaves_the_old_index(folder, pairs, message):
    with pytest.raises(InputError, match=message):
        Index.build(pairs, folder)
    assert len(Index.open(folder)) == len(FORMULAS)
    assert list(folder.parent.iterdir()) == [folder]


def test_an_index_is_replaced_while_its_readers_carry_on(folder):
    old = Index.open(folder)
    assert Index.build({"new": "7"}, folder).search("7")[0].id == "new"
    assert old.search("7")[0].id == "7"


@pytest.mark.parametrize("name", ["index/notes.txt", "index/formulas.jsonl", "mine/formulas.jsonl"])
def test_a_folder_with_other_files_is_never_replaced(folder, name):
    precious = folder.parent / name
    precious.parent.mkdir(exist_ok=True)
    precious.write_text("mine")
    with pytest.raises(InputError, match=f"holds {precious.name}"):
        Index.build(FORMULAS, precious.parent)
    with pytest.raises(InputError, match="is a file"):
        Index.build(FORMULAS, precious)
    assert precious.read_text() == "mine"


def stored_files(folder):
    return [it for it in sorted(folder.rglob("*")) if it.is_file() and it.stat().st_size]


def test_any_file_that_is_cut_off_is_named(folder):
    for path in stored_files(folder):
        whole = path.read_bytes()
        path.write_bytes(whole[:-3])
        with pytest.raises(InputError, match=path.name):
            Index.open(folder)
        path.write_bytes(whole)


def test_a_flipped_bit_gives_the_right_answer_or_names_the_file(root, tmp_path, monkeypatch):
    monkeypatch.setattr(arrays, "_BLOCK_BYTES", 256)
    monkeypatch.setattr(candidates, "POSTINGS_EACH", 2)
    folder, random, outcomes = tmp_path / "index", Random(0), set()
    Index.build([root / "sample/search/formulas.tsv", root / "sample/headlines/Posts.xml"], folder)

    def answers():
        index = Index.open(folder)
        hits = index.search("a^2+b^2=c^2", 3) + index.search("series of $x$", 2, kind="question")
        return [it.as_json() for it in hits], index.kinds()

    expected = answers()
    for path in stored_files(folder) * 3:
        whole = path.read_bytes()
        flipped = bytearray(whole)
        flipped[random.randrange(len(whole))] ^= 1 << random.randrange(8)
        path.write_bytes(flipped)
        try:
            assert answers() == expected, path
            outcomes.add("right")
        except InputError as error:
            assert path.name in str(error)
            outcomes.add("named")
        path.write_bytes(whole)
    assert outcomes == {"right", "named"}


def test_a_newer_index_and_a_plain_folder_are_refused(folder):
    (folder / "index.json").write_text('{"version": 3}')
    with pytest.raises(InputError, match="needs a newer mathmill"):
        Index.open(folder)
    with pytest.raises(InputError, match="not an index"):
        Index.open(folder.parent)


def test_a_models_cosines_are_fused_with_the_structure(folder, tmp_path):
    model, query = save_model(tmp_path / "model", 0), "a^2+b^2"
    plain = {hit.id: hit.score for hit in Index.open(folder).search(query)}
    vectors = Dense.load(model).encode([query, *FORMULAS.values()])
    hits = Index.build(FORMULAS, folder, model).search(query)
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)
    scores = {hit.id: hit.score for hit in hits}
    for name, cosine in zip(FORMULAS, vectors[1:] @ vectors[0], strict=True):
        if name in plain:
            assert scores[name] == pytest.approx(fuse(plain[name], cosine), abs=2e-5)
    assert "7" in scores.keys() - plain.keys()
    assert {hit.id: hit.score for hit in Index.open(folder, False).search(query)} == plain


def test_added_rows_get_vectors_and_merged_ones_keep_theirs(folder, tmp_path):
    model, more = save_model(tmp_path / "model", 0), tmp_path / "corpus.jsonl"
    more.write_text('{"_id": "text", "text": "a circle of radius $r$"}')
    Index.build(FORMULAS, folder, model)
    added = Index.build(more, folder, add=True)
    query = Dense.load(model).encode_texts(["any words"], "query")[0]
    vectors = Dense.load(model).encode(list(FORMULAS.values()))
    # Of 2 words and their pair, at a quarter, none occurs in any row.
    weight = 120 / (120 + 2.25 * np.log((len(added) + 1) / 0.5))
    expected = dict(zip(FORMULAS, weight * (vectors @ query).clip(0), strict=True))
    scores = {hit.id: hit.score for hit in added.search("any words")}
    assert scores.pop("text") > 0
    assert scores == pytest.approx(expected, abs=2e-5)


def test_the_vectors_of_a_first_release_index_are_kept(root, tmp_path):
    """Commit 53f5b64 wrote it with the model of the released run."""
    released, model = root / "tests/search/released", root / "tests/released/run/models/full"
    index = Index.open(shutil.copytree(released / "with-vectors", tmp_path / "index"), model)
    assert [(it.id, it.score) for it in index.search(r"\frac{1}{2}ab", 1)] == [
        ("Right_triangle:3", pytest.approx(1, abs=1e-4))
    ]
    assert len(Index.build({"more": "q"}, tmp_path / "index", model, add=True)) == 6


def test_only_the_model_that_built_an_index_searches_it(folder, tmp_path):
    model, other = save_model(tmp_path / "model", 0), save_model(tmp_path / "other", 1)
    with pytest.raises(InputError, match="built without a model"):
        Index.open(folder, model)
    expected = Index.build(FORMULAS, folder, model).search("x")
    with pytest.raises(InputError, match="built with another model"):
        Index.open(folder, other)
    shutil.move(model, tmp_path / "moved")
    with pytest.raises(InputError, match="no longer there"):
        Index.open(folder)
    assert Index.open(folder, tmp_path / "moved").search("x") == expected


def test_a_file_managers_litter_does_not_keep_an_index_from_being_replaced(tmp_path):
    Index.build({"old": "x"}, tmp_path / "index")
    (tmp_path / "index/.DS_Store").touch()
    assert Index.build({"new": "x"}, tmp_path / "index").search("x")[0].id == "new"


def test_the_working_folder_is_not_replaced(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match="the working folder"):
        Index.build({"a": "x"}, ".")


def test_an_empty_id_and_a_folder_that_cannot_be_read_are_named(tmp_path):
    with pytest.raises(InputError, match="the id of 'x' is empty"):
        Index.build({"": "x"}, tmp_path / "index")
    with pytest.raises(InputError, match=r"cannot read the index|not an index"):
        Index.open(tmp_path / ("x" * 300))
