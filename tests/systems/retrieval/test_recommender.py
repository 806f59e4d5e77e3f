import shutil
from copy import copy
from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse
from sklearn.kernel_ridge import KernelRidge

from mathmill.benchmarks.premises.dataset import Dataset, Statement
from mathmill.benchmarks.premises.protocols import Premises
from mathmill.benchmarks.settings import ALL
from mathmill.config.premises import Premises as Settings
from mathmill.errors import InputError
from mathmill.model.encoder import Encoder
from mathmill.systems.interface import Recipe, load_system
from mathmill.systems.retrieval.encoding import TEXTS, write_embeddings
from mathmill.systems.retrieval.recommender.citations import Citations
from mathmill.systems.retrieval.recommender.encoder_features import encoder_features
from mathmill.systems.retrieval.recommender.features import features
from mathmill.systems.retrieval.recommender.leakage import is_memorised
from mathmill.systems.retrieval.recommender.listwise import Lists, train_network
from mathmill.systems.retrieval.recommender.recurrence import Recurrence
from mathmill.systems.retrieval.recommender.system import Recommender
from mathmill.systems.retrieval.recommender.views import name_terms, view_terms
from mathmill.systems.retrieval.tfidf import Tfidf
from mathmill.systems.running import fit_and_predict

OURS = "mathmill.systems.retrieval."


def fit(dataset, encoder, folder):
    tuning = Settings().biencoder.model_copy(update={"steps": 1})
    first = Recipe(f"{OURS}biencoder:Biencoder", {"settings": tuning, "seed": 0})
    second = Recipe(f"{OURS}recommender.system:Recommender", {"settings": {"networks": 2}})
    task, member = Premises(dataset=dataset), {"biencoder": folder / "biencoder"}
    list(fit_and_predict(task, first, {"encoder": encoder}, {}, folder / "biencoder"))
    rows = fit_and_predict(task, second, {}, member, folder / "recommender")
    task.PREDICTIONS.write(folder / "predictions", rows)
    return folder


def all_features(system, row, statements=None):
    system = copy(system)
    system.graph = Citations.of(Dataset(tuple(statements or system.data.statements)))
    system.recurrence = Recurrence.of(system.terms.vectors, system.graph)
    found = system.as_new(row)
    return np.c_[found.shortlist, features(found), encoder_features(found)]


@pytest.fixture(scope="module")
def fitted(star, tiny_bert, tmp_path_factory):
    return fit(star, tiny_bert, tmp_path_factory.mktemp("fitted"))


@pytest.fixture(scope="module")
def recommender(fitted):
    return load_system(fitted / "recommender")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (r"$f \left({x}\right) \leq \frac 1 2$", r"$\map f x \le \dfrac 1 2$"),
        (r"$\left\{{x}\right\} \ne \varnothing$", r"$\set x \ne \O$"),
        (r"$\left\langle{x_n}\right\rangle$ converges", r"$\sequence {x_n}$ converge"),
    ],
)
def test_old_and_new_spellings_meet(old, new):
    assert view_terms(old) == view_terms(new)


def test_the_cells_of_an_equation_are_maths():
    prose, symbols, _, _ = view_terms("{{begin-eqn}}\n{{eqn | l = \\sin x\n | r = 0\n}}")
    assert (prose, symbols) == ([], [r"\sin", "x", r"\sin x", "0"])


def test_a_name_is_the_title_or_else_what_is_bold():
    assert name_terms("A '''ring''' is", "Definition:Field") == ["field"]
    assert name_terms("A '''ring $R$''' is", "") == ["ring"]


def test_the_regression_is_kernel_ridge_without_the_query(recommender):
    training, terms = recommender.data, recommender.terms
    query = next(q for q in training.queries("train") if q not in np.concatenate(training.premises))
    others = [row for row in training.queries("train") if row != query]
    vectors = terms.vectors.toarray() * np.sqrt(terms.mix)
    kernel = vectors[others] @ vectors[others].T
    np.fill_diagonal(kernel, 1)
    labels = [np.isin(np.arange(len(training)), training.premises[row]) for row in others]
    peer = KernelRidge(alpha=0.8, kernel="precomputed").fit(kernel, np.array(labels, float))
    expected = peer.predict(vectors[[query]] @ vectors[others].T)[0]
    assert recommender.as_new(query).ridge == pytest.approx(expected, abs=1e-5)


def test_no_feature_knows_an_edge_of_its_query(recommender):
    statements = recommender.data.statements
    for row in recommender.data.queries("train"):
        name = statements[row].id
        cut = [
            replace(s, premises=tuple(p for p in s.premises if name not in (s.id, p)))
            for s in statements
        ]
        assert np.array_equal(all_features(recommender, row), all_features(recommender, row, cut))


def test_features_do_know_the_other_edges(recommender):
    bare = [replace(s, premises=s.premises[:1]) for s in recommender.data.statements]
    assert not np.array_equal(all_features(recommender, 0), all_features(recommender, 0, bare))


def test_it_beats_tfidf_on_the_sample(fitted, star, score):
    task = Premises(dataset=star)
    outcomes = task.outcomes(fitted / "predictions")
    ours = np.mean([it.measures["MAP"].value for it in outcomes if it.setting == ALL])
    assert ours > 0.05 + np.mean([score(task, Tfidf())[split, ALL] for split in task.splits])


def test_the_network_learns_a_feature_of_any_scale():
    values = np.random.default_rng(0).normal(size=(400, 10, 3)).astype(np.float32)
    labels = values[..., 0] == values[..., 0].max(axis=1, keepdims=True)
    scaled = values * np.float32([1e-2, 1e3, 0]) + 5
    network = train_network(Lists(scaled, np.zeros((400, 10)), labels), 16, 2, seed=0)
    assert np.mean(network(scaled).argmax(axis=1) == labels.argmax(axis=1)) > 0.9


def test_the_smallest_dataset_is_ranked(tiny_bert, tmp_path):
    statements = (
        Statement("a", ""),
        Statement("b", "one", split="train", premises=("a",)),
        Statement("c", "$2$", split="train", premises=("b",), candidate=False),
        Statement("d", "one $2$", split="dev", premises=("b",), candidate=False),
    )
    Dataset(statements).write(tmp_path / "dataset")
    rows = Premises.PREDICTIONS.rows(fit(tmp_path / "dataset", tiny_bert, tmp_path) / "predictions")
    assert sorted(next(rows)["hits"]) == ["a", "b"]


def test_a_stored_system_ranks_a_known_statement_as_in_evaluation(recommender, fitted):
    ranking = next(Premises.PREDICTIONS.rows(fitted / "predictions"))
    text = recommender.data.texts[recommender.data.rows[ranking["query"]]]
    assert [it.premise.id for it in recommender.suggest(text, 10)] == ranking["hits"][:10]


def test_cached_vectors_are_read_as_they_are_and_saved_with_their_encoder(
    star, tiny_bert, tmp_path
):
    task, model = Premises(dataset=star), shutil.copytree(tiny_bert, tmp_path / "model")
    TEXTS.write(tmp_path / "texts", task.texts())
    write_embeddings(tmp_path / "texts", Encoder.load(model), 16, tmp_path / "vectors")
    recipe = Recipe(f"{OURS}recommender.system:Recommender", {"max_length": 16})
    given = {"vectors": tmp_path / "vectors", "encoder": model}
    ranking, *_ = fit_and_predict(task, recipe, given, {}, tmp_path / "saved")
    for folder in given.values():
        shutil.rmtree(folder)
    system = load_system(tmp_path / "saved")
    row = system.data.rows[ranking["query"]]
    text = system.data.texts[row]
    assert system.encoding.query(text) == pytest.approx(system.encoding.vectors[row], abs=1e-5)
    assert [it.premise.id for it in system.suggest(text, 10)] == ranking["hits"][:10]


def test_recurrence_counts_the_edges_that_share_a_term():
    """Statement 0 cites 1 and 2, and 1 cites 2. The term is in 0 and 1."""
    graph = Citations(3, np.array([0, 0, 1]), np.array([1, 2, 2]))
    found = Recurrence.of(sparse.csr_array([[0.3], [0.9], [0]]), graph)
    assert found.counts.ravel().tolist() == [3, 1, 1]
    assert found.without(graph, 0).counts.ravel().tolist() == [1, 0, 0]
    prior = 0.15 + 0.5 * (2 / 3) ** 0.5
    assert found.in_premise(np.array([0])) == pytest.approx((1 + 4 * prior) / (3 + 4))
    assert found.in_citer == pytest.approx((1 + 4 * prior) / (1 + 4))


@pytest.mark.parametrize(("known", "expected"), [(0, False), (50, True), (100, False)])
def test_an_encoder_that_knows_only_the_training_queries_is_noticed(known, expected):
    vectors = np.random.default_rng(0).normal(size=(200, 64))
    vectors[:known] = vectors[100 : 100 + known]
    cited = [(str(n + 100),) if n < 100 else () for n in range(200)]
    data = Dataset(tuple(Statement(str(n), "", premises=it) for n, it in enumerate(cited)))
    assert is_memorised(vectors, data, range(50), range(50, 100)) is expected


def test_a_memorised_query_gives_the_networks_no_vector(star, fitted, monkeypatch, tmp_path):
    trial, asked = next(Premises(dataset=star).trials()), {}
    monkeypatch.setattr(f"{OURS}recommender.system.is_memorised", lambda *_: True)
    system = Recommender(fitted / "biencoder")

    def evidence(query, vector, row):
        asked[system.data.statements[row].id] = vector.any()
        return Recommender.evidence(system, query, vector, row)

    monkeypatch.setattr(system, "evidence", evidence)
    system.fit(trial.training, trial.validation)
    assert {name for name in asked if asked[name]} == set(trial.validation.queries) < set(asked)
    assert system.networks.encoded.outputs.any()


def test_the_bonus_goes_to_uncited_statements_alone(recommender):
    plain = copy(recommender)
    plain._settings = Settings().ranker.model_copy(update={"uncited_bonus": 0})
    before, after = (
        {it.premise.id: it.score for it in system.suggest("a group", 100)}
        for system in (plain, recommender)
    )
    cited = {name for it in recommender.data.statements for name in it.premises}
    gains = {name: 0 if name in cited else 0.7 for name in before}
    assert {name: after[name] - before[name] for name in after} == pytest.approx(gains)


def test_a_new_text_is_read_as_the_stored_ones_were(recommender):
    terms, text = recommender.terms, recommender.data.texts[5]
    assert (terms.vector(text) != terms.vectors[[5]]).nnz == 0


@pytest.mark.parametrize("name", ["ranker.npz", "idf.npy", "vectors.npz", "statements.parquet"])
def test_a_damaged_folder_is_named(fitted, tmp_path, name):
    folder = shutil.copytree(fitted / "recommender", tmp_path / "damaged")
    (folder / name).write_bytes((folder / name).read_bytes()[:60])
    with pytest.raises(InputError, match="damaged"):
        load_system(folder)


def test_a_pickle_in_the_folder_is_refused(fitted, tmp_path):
    folder = shutil.copytree(fitted / "recommender", tmp_path / "copy")
    np.save(folder / "idf.npy", np.array([{}], dtype=object))
    with pytest.raises(InputError, match="allow_pickle=False"):
        load_system(folder)
