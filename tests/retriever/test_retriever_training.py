"""The loss, the batches, and whole training jobs on a tiny model."""

import math
import os
import subprocess
from collections import Counter
from contextlib import nullcontext
from dataclasses import replace
from random import Random

import numpy as np
import pytest
import torch
from safetensors.torch import load_file
from sentence_transformers import SentenceTransformer

from mathmill.config.home import HOME
from mathmill.config.loading import load_settings
from mathmill.errors import InputError
from mathmill.files.history import read_history
from mathmill.jobs.launch import launcher
from mathmill.jobs.script import command
from mathmill.model.encoder import Encoder
from mathmill.model.scratch import learn_word_pieces, random_bert
from mathmill.model.sentence import SentenceEncoder
from mathmill.retriever.anchors import Anchors
from mathmill.retriever.batches import PairStream, turns
from mathmill.retriever.contrast import Contrast
from mathmill.retriever.job import Files, engine_of, run_job
from mathmill.retriever.loss import Batch
from mathmill.retriever.pairs import PAIRS, Pair
from mathmill.retriever.student import Student
from mathmill.training import engine as engines
from mathmill.training.loop import Run
from mathmill.training.ranks import join_ranks
from train_retriever import open_retriever_start

TRAINING = {"steps": 12, "batch_size": 8, "learning_rate": 0.01, "validate_every": 4}
ASKED, FOUND = "abcdefgh", "stuvwxyz"


def ciphered(kind, count, held_out):
    """A document spells its query in other letters, which no start knows."""
    random = Random(f"{kind} {held_out}")
    for n in range(count):
        query = " ".join(sorted(random.sample(ASKED, random.randint(1, 3))))
        text = query.translate(str.maketrans(ASKED, FOUND))
        key = int.from_bytes(text.encode())
        hard = ("q r", 1) if n % 3 == 0 else ()
        yield Pair(kind, "test", held_out, query, text, key, [key], *hard)


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    tokenizer = learn_word_pieces(lambda: [" ".join(ASKED + FOUND + "qr")], 200)
    tokenizer.save_pretrained(folder / "bert")
    torch.manual_seed(0)
    random_bert(len(tokenizer), layers=2, width=16, heads=2).save_pretrained(folder / "bert")
    open_retriever_start(folder / "bert", folder / "start")
    parts = [ciphered(kind, 20, held) for kind in ("own", "names") for held in (False, True)]
    PAIRS.write(folder / "pairs", (vars(pair) for part in parts for pair in part))
    return folder


@pytest.fixture(scope="module", autouse=True)
def ranks():
    """DeepSpeed remembers a process's first group of ranks, so all jobs here share one."""
    with pytest.MonkeyPatch.context() as patch:
        for name, value in {"RANK": "0", "LOCAL_RANK": "0", "WORLD_SIZE": "1"}.items():
            patch.setenv(name, value)
        patch.setenv("GLOO_SOCKET_IFNAME", "lo")
        patch.setenv("DS_ACCELERATOR", "cpu")
        patch.setattr("deepspeed.utils.groups._WORLD_GROUP", None)
        with join_ranks(1, 0) as joined:
            patch.setattr("mathmill.retriever.job.join_ranks", lambda *_: nullcontext(joined))
            yield joined


def settings_of(training=(), compute=(), **own):
    own["training"] = TRAINING | dict(training)
    settings = load_settings({"retriever": own, "compute": dict(compute)})
    return settings.retriever.recipe, settings.compute


def files_in(inputs, folder):
    made = (folder / name for name in ("checkpoints", "trained", "history.json"))
    return Files(inputs / "start", inputs / "pairs", *made)


def train(inputs, folder, **changes):
    recipe, compute = settings_of(**changes)
    run_job(files := files_in(inputs, folder), recipe, 0, "code", compute, 1)
    return files


def weights(folder):
    return load_file(folder / "model.safetensors")


def losses(files):
    return [row["loss"] for row in read_history(files.history)]


@pytest.fixture(scope="module")
def trained(inputs, tmp_path_factory):
    return train(inputs, tmp_path_factory.mktemp("trained"))


def test_the_loss_leaves_out_other_right_answers():
    first = Pair("own", "test", False, "q1", "d1", 1, [1, 2], "d3", 3)
    second = Pair("own", "test", False, "q2", "d2", 2, [2])
    vectors = torch.tensor([[1.0, 0], [0, 1], [1, 0], [1, 0], [0, 1]])
    loss, mrr = Batch.of([first, second]).judge(vectors, 1)
    # Logits: q1 (1, ignored, 0) and q2 (0, 0, 1). Backwards: d1 (1, 0) and d2 (ignored, 0).
    won, lost = math.log(1 + 1 / math.e), math.log(2 + math.e)
    assert loss.item() == pytest.approx((won + lost + won + 0) / 4)
    assert mrr.item() == pytest.approx((1 + 1 / 3) / 2)


def test_each_batch_has_one_kind_and_kinds_follow_their_weights(inputs):
    stream = PairStream(inputs / "pairs", settings_of(weights={"own": 3})[0], 0)
    batches = [stream.batch(step) for step in range(12)]
    kinds = [frozenset(pair.kind for pair in batch) for batch in batches]
    assert Counter(kinds) == {frozenset(["own"]): 9, frozenset(["names"]): 3}
    assert not any(pair.held_out for batch in batches for pair in batch)
    assert turns({"a": 0.75, "b": 0.25}, 4) == [("a", 0), ("a", 1), ("b", 0), ("a", 2)]


@pytest.mark.parametrize(("micro_batch", "dropout"), [(8, 0.0), (2, 0.0), (2, 0.3)])
def test_cached_gradients_are_those_of_the_whole_batch(
    inputs, ranks, tmp_path, micro_batch, dropout
):
    recipe, compute = settings_of({"dropout": dropout}, {"micro_batch_size": micro_batch})
    student, plain = (Student(SentenceEncoder.load(inputs / "start"), recipe) for _ in range(2))
    stream, count = PairStream(inputs / "pairs", recipe, 0), 8 // micro_batch
    batch = Batch.of(stream.batch(0))
    run = Run(recipe.training, compute, ranks, 0, tmp_path)
    engine = engine_of(student, recipe, run)
    engine.step = lambda: None  # the gradients stay to be read
    torch.manual_seed(1)
    Contrast(stream, 20, run).learn(engine, batch)
    vectors = torch.zeros(len(batch.texts), 16)
    torch.manual_seed(1)
    for part, seed in enumerate(torch.randint(2**31, (count,)).tolist()):
        torch.manual_seed(seed)
        vectors[part::count] = plain.train()(batch.texts[part::count])
    batch.judge(vectors, 20)[0].backward()
    for ours, wanted in zip(student.parameters(), plain.parameters(), strict=True):
        torch.testing.assert_close(ours.grad, wanted.grad, atol=1e-4, rtol=1e-3)


@pytest.mark.parametrize(("kind", "anchored"), [("names", 8), ("questions", 19), ("own", 0)])
def test_an_anchor_adds_the_distance_from_the_start_to_the_loss(
    inputs, trained, ranks, tmp_path, kind, anchored
):
    recipe, compute = settings_of(compute={"micro_batch_size": 2}, anchor=5)
    student, plain = (Student(SentenceEncoder.load(trained.trained), recipe) for _ in range(2))
    stream, run = (
        PairStream(inputs / "pairs", recipe, 0),
        Run(recipe.training, compute, ranks, 0, tmp_path),
    )
    batch = Batch.of(list(ciphered(kind, 8, False)))
    stream.shares[batch.source] = 1
    engine = engine_of(student, recipe, run)
    engine.step = lambda: None
    Contrast(stream, 20, run, Anchors.of(inputs / "start", recipe, ranks.device)).learn(
        engine, batch
    )
    texts = [text for text, _ in batch.texts]
    start = SentenceTransformer(str(inputs / "start")).encode(texts, normalize_embeddings=True)
    vectors = plain(batch.texts)
    distances = 1 - (vectors * torch.from_numpy(start)).sum(1)
    (batch.judge(vectors, 20)[0] + 5 * distances[:anchored].sum() / 8).backward()
    for ours, wanted in zip(student.parameters(), plain.parameters(), strict=True):
        torch.testing.assert_close(ours.grad, wanted.grad, atol=1e-4, rtol=1e-3)


def test_it_learns_and_keeps_what_validates_best(trained):
    *rows, kept = read_history(trained.history)
    scores = [row["MRR"] for row in rows if row["split"] == "validation"]
    assert kept["MRR"] >= max(scores) > scores[0] + 0.1
    pairs = list(ciphered("own", 20, True))
    batch, model = Batch.of(pairs), SentenceTransformer(str(trained.trained))
    texts = [text for text, _ in batch.texts]
    vectors = model.encode(texts, convert_to_tensor=True, normalize_embeddings=True)
    assert batch.judge(vectors, 20)[1].item() == pytest.approx(kept["MRR own/test"], abs=0.03)
    ours = Encoder.load(trained.trained).encode_texts(texts)
    np.testing.assert_allclose(ours, model.encode(texts), atol=1e-5)


def test_a_run_that_only_gets_worse_exports_its_start(inputs, trained, tmp_path):
    recipe, compute = settings_of({"learning_rate": 30.0, "steps": 2}, blends=[1.0])
    files = replace(files_in(inputs, tmp_path), start=trained.trained)
    run_job(files, recipe, 0, "code", compute, 1)
    assert read_history(files.history)[-1]["blend"] == 0
    torch.testing.assert_close(weights(files.trained), weights(files.start), atol=0, rtol=0)


def test_a_stopped_run_resumes_exactly_and_remembers_its_best(inputs, tmp_path, monkeypatch):
    changes = {"training": {"dropout": 0.1}, "compute": {"checkpoint_minutes": 1e-9}}
    measures, batch = Contrast.measures, PairStream.batch

    def best_at_step_4(self, totals):
        """Later steps cannot win, so the export needs the weights from before the stop."""
        return measures(self, totals) | ({"MRR": 0.0} if any(it >= 4 for it in taken[-1:]) else {})

    def stopping(self, step):
        if step == stop:
            raise KeyboardInterrupt
        taken.append(step)
        return batch(self, step)

    monkeypatch.setattr(Contrast, "measures", best_at_step_4)
    monkeypatch.setattr(PairStream, "batch", stopping)
    taken, stop = [], None
    whole = train(inputs, tmp_path / "whole", **changes)
    taken, stop = [], 7
    with pytest.raises(KeyboardInterrupt):
        train(inputs, tmp_path / "stopped", **changes)
    stop = None
    resumed = train(inputs, tmp_path / "stopped", **changes)
    assert taken == list(range(12))
    assert losses(resumed) == losses(whole)
    assert read_history(resumed.history)[-1]["step"] == 4
    torch.testing.assert_close(weights(resumed.trained), weights(whole.trained), atol=0, rtol=0)


@pytest.mark.parametrize("zero", [0, 1])
def test_frozen_weights_are_the_starts_even_after_bf16(inputs, tmp_path, monkeypatch, zero):
    monkeypatch.setattr(engines, "precision_on", lambda *_: "bf16")
    files = train(inputs, tmp_path, frozen_layers=1, boost=2, training={"zero": zero})
    before, after = weights(files.start), weights(files.trained)
    moved = {name for name in before if not torch.equal(before[name], after[name])}
    assert {name for name in moved if "layer.1." not in name} == {
        "embeddings.word_embeddings.weight"
    }
    assert "encoder.layer.1.output.dense.weight" in moved


def test_two_ranks_with_cached_gradients_train_as_one_does(inputs, trained, tmp_path):
    recipe, compute = settings_of(compute={"nodes": 2, "micro_batch_size": 2})
    files = files_in(inputs, tmp_path)
    flags = {"recipe": recipe, "seed": 0, "code": "code", "compute": compute, "threads": 1}
    call = command("train_retriever:train_retriever", tmp_path / "call", **vars(files), **flags)
    # Without GPUs a node has one rank, so the launcher of several GPUs stands in for the nodes.
    words = launcher(load_settings({"compute": {"gpus": 2}}).compute, threads=1)
    environment = os.environ | {"PYTHONPATH": str(HOME / "scripts"), "PYTHONSAFEPATH": "1"}
    words += [HOME / "scripts/mathmill/jobs/script.py", call[-1]]
    done = subprocess.run(words, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert losses(files) == pytest.approx(losses(trained), rel=0.01)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"frozen_layers": 2}, "frozen_layers is 2"),
        ({"weights": {"own": 0, "names": 0}}, "no kind of retriever.weights has enough pairs"),
    ],
)
def test_settings_that_leave_nothing_to_train_are_refused(inputs, tmp_path, changes, cause):
    with pytest.raises(InputError, match=cause):
        train(inputs, tmp_path, **changes)
