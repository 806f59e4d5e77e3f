"""A step through DeepSpeed, in this process."""

from functools import partial
from types import SimpleNamespace

import pytest
import torch

from mathmill.config.layout import Objectives
from mathmill.config.loading import load_settings
from mathmill.model.compiled import compile_model
from mathmill.model.folders import set_dropout
from mathmill.model.heads import MathBert
from mathmill.model.scratch import random_bert
from mathmill.training import engine as engines
from mathmill.training import loop, pretraining
from mathmill.training.loading import Division, load_steps
from mathmill.training.ranks import join_ranks


@pytest.fixture(scope="module")
def run():
    with pytest.MonkeyPatch.context() as patch:
        for name, value in {"RANK": "0", "LOCAL_RANK": "0", "WORLD_SIZE": "1"}.items():
            patch.setenv(name, value)
        patch.setenv("GLOO_SOCKET_IFNAME", "lo")
        with join_ranks(1, 0) as ranks:
            yield SimpleNamespace(ranks=ranks, seed=0)


def new_model():
    torch.manual_seed(0)
    stock = random_bert(1000, layers=1, width=16, heads=2)
    stock.bert.embeddings.token_type_embeddings = torch.nn.Embedding(3, 16)
    return MathBert(stock, Objectives()).eval()


def flat(weights):
    return torch.cat([weight.detach().flatten() for weight in weights])


@pytest.mark.parametrize("zero", [0, 1, 2])
def test_an_export_of_bf16_training_has_the_master_weights(run, stream, monkeypatch, zero):
    monkeypatch.setattr(engines, "precision_on", lambda *_: "bf16")
    training = load_settings({"pretrain": {"training": {"zero": zero}}}).pretrain.training
    model, division = new_model(), Division(1, 1, 4)
    engine = engines.start_engine(model, training, division, run.ranks.device)
    [batch] = load_steps(stream([9]), range(1), division, 0, 0)
    loop.begin_step(engine, 1e-5, run, 0)
    pretraining.Pretraining(None, None, run).learn(engine, [(it, []) for it in batch])
    rounded = flat(model.parameters())
    engines.restore_full_precision(engine)
    exact = flat(model.parameters())
    assert (rounded.dtype, exact.dtype) == (torch.bfloat16, torch.float32)
    assert torch.equal(exact.bfloat16(), rounded)
    # Adam's first step moves a weight by about the rate, which bf16 cannot add to 1.
    moved = model.stock.bert.embeddings.LayerNorm.weight.detach() - 1
    torch.testing.assert_close(moved.abs(), torch.full((16,), 1e-5), rtol=0.3, atol=0)


def test_a_compiled_run_has_the_plain_runs_history(run, stream, monkeypatch, tmp_path):
    monkeypatch.setattr(pretraining, "compile_model", partial(compile_model, backend="aot_eager"))

    def losses(compiled):
        compute = {"compile": compiled, "micro_batch_size": 2}
        settings = load_settings(
            {"pretrain": {"training": {"steps": 3, "batch_size": 4}}, "compute": compute}
        )
        model, training, folder = new_model(), settings.pretrain.training, tmp_path / str(compiled)
        set_dropout(model, 0)
        job = loop.Run(training, settings.compute, run.ranks, 0, folder)
        task = pretraining.Pretraining(stream([9]), stream([3]), job)
        history = pretraining.pretrain(model, task).history
        return [value for row in history for name, value in row.items() if name.endswith("loss")]

    assert losses(True) == pytest.approx(losses(False), rel=1e-4)
