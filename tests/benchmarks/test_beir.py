import gzip
import json
import shutil

import numpy as np
import pytest

from mathmill.benchmarks.base import BadPredictionError
from mathmill.benchmarks.beir import Beir, JudgedBeir, read_folder
from mathmill.benchmarks.collection import Collection
from mathmill.benchmarks.layout import beir_files
from mathmill.benchmarks.rankings import read_rankings
from mathmill.errors import InputError
from mathmill.files.statistics import Statistics
from mathmill.files.trec import read_beir_qrels
from mathmill.systems.retrieval.bm25 import Bm25
from mathmill.systems.retrieval.engine import Search
from mathmill.systems.retrieval.learnt import LearntSearch


class Answering:
    def __init__(self, function):
        self.predict = function


@pytest.fixture
def folder(root, tmp_path):
    return shutil.copytree(root / "sample/exercises", tmp_path / "exercises")


def read(folder):
    return read_folder(**beir_files(folder), counts=Statistics(), name="it")


def stored(collection, tmp_path, kind=Beir):
    collection.write(tmp_path / "dataset")
    return kind(dataset=tmp_path / "dataset")


def append(path, line):
    path.write_text(path.read_text() + line + "\n")


def test_a_gzipped_folder_reads_as_the_plain_one_and_survives_storage(folder, tmp_path):
    plain = read(folder)
    for path in [*folder.glob("*.jsonl"), *folder.glob("qrels/*")]:
        path.with_name(f"{path.name}.gz").write_bytes(gzip.compress(path.read_bytes()))
        path.unlink()
    assert read(folder) == plain == stored(plain, tmp_path).collection
    assert plain.documents["harmonic"].startswith("The harmonic series diverges\nGroup")


@pytest.mark.parametrize(
    ("name", "line", "cause"),
    [
        ("corpus.jsonl", '{"text": "x"}', "corpus.jsonl, line 31: `_id` is missing"),
        ("qrels/dev.tsv", "q13\tghost\t1", "dev.tsv: it judges the document 'ghost', which corpus"),
        ("qrels/dev.tsv", "q99\tratio\t1", "dev.tsv: it judges the query 'q99', which queries"),
        ("qrels/dev.tsv", "q13,ratio,1", "dev.tsv, line 30: expected query-id, corpus-id"),
        ("qrels/dev.tsv", "q13\tratio\t2", "ratio has two grades"),
    ],
)
def test_a_bad_file_is_named(folder, name, line, cause):
    append(folder / name, line)
    with pytest.raises(InputError, match=cause):
        read(folder)


@pytest.mark.parametrize(
    "text",
    [
        "q\ta\t1\nq\tb\t0\n",
        "qid\tdocid\trel\r\n\r\nq\ta\t1.0\r\nq\tb\t0\r\n",
        "\ufeffscore\tQuery_ID\tcorpus-id\n1\tq\ta\n0\tq\tb\n",
        "q 0 a 1\nq 0 b 0\n",
    ],
)
def test_judgments_as_people_save_them(tmp_path, text):
    (tmp_path / "dev.tsv").write_bytes(text.encode())
    assert read_beir_qrels(tmp_path / "dev.tsv") == {"q": {"a": 1, "b": 0}}


def test_a_system_sees_no_id_no_order_and_no_scored_answer(folder, tmp_path, answer):
    class Spy:
        def fit(self, training, validation):
            seen.extend([training, validation])

        def predict(self, data):
            seen.append(data)
            return {}

    append(folder / "qrels/train.tsv", "q13\tgeometric\t2")  # q13 is a query of dev
    collection, seen = read(folder), []
    answer(stored(collection, tmp_path), Spy())
    training, validation, data = seen
    assert not hasattr(data, "answers") and (len(training.answers), len(validation.answers)) == (
        10,
        2,
    )
    assert {*training.queries.values(), *validation.queries.values()}.isdisjoint(
        data.queries.values()
    )
    assert {*data.documents, *data.queries}.isdisjoint({*collection.documents, *collection.queries})
    assert list(data.documents.values()) != list(collection.documents.values())
    assert sorted(data.documents.values()) == sorted(collection.documents.values())


@pytest.mark.parametrize("relevant", [range(20), range(180, 200)])
def test_ties_favour_neither_end_of_the_ids_and_a_file_gets_the_same(relevant, tmp_path, answer):
    documents = {f"{n:03}": "same" for n in range(200)}
    qrels = {"test": {"q": {f"{n:03}": 1 for n in relevant}}}
    task = stored(Collection(documents, {"q": "x"}, qrels), tmp_path)
    level = Answering(lambda data: dict.fromkeys(data.queries, dict.fromkeys(data.documents, 1)))
    [ranking] = read_rankings(answer(task, level))
    assert 60 < np.mean([ranking.hits.index(name) for name in qrels["test"]["q"]]) < 140
    (tmp_path / "run").write_text("".join(f"q Q0 {name} 1 1.0 s\n" for name in documents))
    assert next(task.read_predictions({"test": tmp_path / "run"}))["hits"] == ranking.hits


@pytest.mark.parametrize(
    ("query", "relevant", "found"),
    [
        ("red fox", "2", ["2"]),
        ("Fox\nred fox", "2", ["2"]),
        ("red fox", "1", ["1", "2"]),
        ("Fox", "2", ["1", "2"]),
        ("fox", "2", ["1", "2"]),
    ],
)
def test_a_query_is_left_out_of_its_own_ranking_only_if_it_is_that_document(
    tmp_path, answer, query, relevant, found
):
    documents, qrels = {"1": "Fox\nred fox", "2": "red hen"}, {"test": {"1": {relevant: 1}}}
    task = stored(Collection(documents, {"1": query}, qrels, {"1": "Fox"}), tmp_path)
    assert next(read_rankings(answer(task, Bm25()))).hits == found


def test_judged_only_ranks_the_judged_documents_that_a_system_scores(folder, tmp_path, answer):
    task = stored(read(folder), tmp_path, JudgedBeir)
    for it in read_rankings(answer(task, Bm25())):
        assert sorted(it.hits) == sorted(task.collection.qrels["dev"][it.query])
    assert [it.hits for it in read_rankings(answer(task, Answering(lambda data: [])))] == [[]] * 12


def test_a_run_may_spell_an_id_as_the_corpus_does(tmp_path):
    qrels = {"test": {"#2": {"Caf%C3%A9": 1}}}
    task = stored(Collection({"Caf%C3%A9": "a", "b c": "b"}, {"#2": "x"}, qrels), tmp_path)
    (tmp_path / "run").write_text("# a note\n#2 Q0 Caf%C3%A9 1 2 s\n#2 Q0 b%20c 2 1 s\n")
    assert next(task.read_predictions({"test": tmp_path / "run"}))["hits"] == ["Caf%C3%A9", "b c"]


@pytest.mark.parametrize(
    ("result", "cause"),
    [
        (lambda q, d: [1], "it returned a list"),
        (lambda q, d: None, "it returned a NoneType"),
        (lambda q, d: {"q13": {d: 1}}, "'q13', which is no id in data.queries"),
        (lambda q, d: {q: {"ratio": 1}}, "'ratio', which is no id in data.documents"),
        (lambda q, d: {q: [d]}, "hits are a list"),
        (lambda q, d: {q: {d: float("nan")}}, "the score nan"),
        (lambda q, d: {q: {d: "high"}}, "not a number"),
    ],
)
def test_a_bad_prediction_gets_its_cause(folder, tmp_path, answer, result, cause):
    system = Answering(lambda data: result(next(iter(data.queries)), next(iter(data.documents))))
    with pytest.raises(BadPredictionError, match=cause):
        answer(stored(read(folder), tmp_path), system)


def test_votes_are_used_where_validation_shows_that_they_help(tmp_path, score):
    """Queries share words with each other, and none with their answers."""
    words = ["amber", "basil", "cedar", "delta"]
    documents = {word: f"lemma {n}" for n, word in enumerate(words)} | {"x": " ".join(words)}
    queries = {f"{word}{n}": f"{word} case" for word in words for n in range(8)}
    qrels = {
        split: {q: {q[:-1]: 1} for q in queries if (q[-1] == "0") == (split == "dev")}
        for split in ("train", "dev")
    }
    task = stored(Collection(documents, queries, qrels), tmp_path)
    assert score(task, Search())["dev", "all documents"] < 0.5
    assert score(task, LearntSearch())["dev", "all documents"] == 1


def test_the_engine_is_kept_where_training_teaches_nothing(tmp_path, score):
    """Each formula answers one query, and one training query has no relevant document."""
    documents = {f"d{n}": rf"\frac{{x^{{{n}}}}}{{y}} + {n}" for n in range(12)}
    queries = {f"q{n}": rf"\frac{{x^{{{n}}}}}{{y}}" for n in range(12)}
    judged = [(f"q{n}", {f"d{n}": int(n > 0)}) for n in range(12)]
    qrels = {"train": dict(judged[:8]), "dev": dict(judged[8:])}
    task = stored(Collection(documents, queries, qrels), tmp_path)
    task.query_kind = task.document_kind = "formula"
    assert score(task, LearntSearch())["dev", "all documents"] == 1


def test_a_folder_without_its_files_is_refused(folder):
    (folder / "qrels/dev.tsv").unlink()
    with pytest.raises(InputError, match="no split to score"):
        beir_files(folder)
    (folder / "queries.jsonl").write_text(json.dumps({}))
    (folder / "corpus.jsonl").unlink()
    with pytest.raises(InputError, match=r"no corpus\.jsonl"):
        beir_files(folder)
