"""The two objectives on the pooled vector."""

from dataclasses import replace
from math import exp, log

import pytest
import torch
from torch.nn.functional import normalize

from mathmill.config.layout import Objectives
from mathmill.model.compiled import FixedShapes, compile_model
from mathmill.model.corruption import MaskedExample, collate_masked
from mathmill.model.encoder import Encoder
from mathmill.model.heads import load_mathbert
from mathmill.model.layout import NOTHING
from mathmill.model.pooled import SUBJECT_WIDTH, Triples, contrastive_loss
from mathmill.model.tally import measures


def test_the_contrastive_loss_gives_a_share_to_a_querys_own_hard_negative():
    cosines = torch.tensor([[0.2, 0.0, 0.0], [0.1, 0.3, 0.2]])
    first, second = log(exp(2) + 2) - 2, log(exp(1) + exp(3) + exp(2)) - (0.85 * 3 + 0.15 * 2)
    back = log(exp(2) + exp(1)) - 2 + log(1 + exp(3)) - 3
    found = contrastive_loss(cosines, torch.tensor([False, True]))
    assert float(found) == pytest.approx((first + second + back) / 4)


def test_triples_are_judged_on_the_vectors_that_tasks_read(export, example):
    encoder = Encoder.load(export)
    triples = [[example(20 - n + 7 * part, 0) for part in range(2 + n % 2)] for n in range(12)]
    queries, positives = ([it[part] for it in triples] for part in (0, 1))
    hits = positives + [it[2] for it in triples[1::2]]
    cosines = normalize(encoder(queries)) @ normalize(encoder(hits)).T

    loss, counts = (group := Triples.of(triples).to("cpu")).score(encoder.bert)
    assert len(group.passes) == 2
    torch.testing.assert_close(loss, 12 * contrastive_loss(cosines, torch.arange(12) % 2 == 1))
    assert counts["triples"] == 12


@pytest.mark.parametrize("compiled", [False, True])
def test_a_subject_is_predicted_from_the_vector_that_tasks_read(export, example, compiled):
    model = load_mathbert(export, Objectives(subjects=3))[0].eval()
    shown, subjects = [example(9, 4), example(2, 0, ())], torch.randn(2, SUBJECT_WIDTH)
    plain = [MaskedExample(it, NOTHING, NOTHING, None, NOTHING, it.parents) for it in shown]
    given = [replace(it, subject=own) for it, own in zip(plain, subjects.tolist(), strict=True)]
    error = (model.subject(Encoder.load(export)(shown)) - subjects).square().sum(1).mean().item()

    inputs = collate_masked(given)
    if compiled:
        torch.compiler.reset()
        compile_model(model, cuda_graphs=False, backend="eager")
        inputs = FixedShapes(40, 0.15)(inputs)
    loss, tally = model(inputs)
    assert loss.item() == pytest.approx(3 * error, rel=1e-5)
    assert measures(tally.sum(0).numpy()) == {"subject_loss": pytest.approx(error, rel=1e-5)}
