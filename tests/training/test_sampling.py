"""The stream of examples. Sampled shares are allowed about four standard errors."""

from dataclasses import replace

import numpy as np
import pytest

from mathmill.config.layout import VARIANTS, InputFormat
from mathmill.training.sampling import NEARBY


def sources(item):
    """The rows that the formula and the context came from."""
    ids = item.shown.ids.copy()
    ids[item.masked] = item.answers
    return ids[1] - 10, ids[12] - 10


def contents(examples):
    return [(p.shown.ids.tolist(), p.masked.tolist(), p.cut.tolist(), p.swapped) for p in examples]


@pytest.mark.parametrize("share", [0.5, 0.2])
def test_half_the_contexts_are_swapped_and_say_so(stream, share):
    examples = stream([30] * 5, swapped_contexts=share).examples(range(2000))
    assert np.mean([item.swapped for item in examples]) == pytest.approx(share, abs=0.045)
    assert [p.swapped for p in examples] == [own != shown for own, shown in map(sources, examples)]


@pytest.mark.parametrize("same_paper", [0.0, 0.5, 1.0])
def test_wrong_contexts_come_from_the_same_paper_as_often_as_asked(stream, same_paper):
    examples = stream([20] * 40, swapped_contexts=1.0, same_paper=same_paper).examples(range(1600))
    own, donor = np.array([sources(item) for item in examples]).T
    together = own // 20 == donor // 20
    assert together.mean() == pytest.approx(same_paper, abs=0.05)
    assert abs(own - donor)[together].min() == NEARBY + 1


def test_a_short_paper_borrows_from_the_others_and_any_row_may_lend(stream):
    examples = stream([2, 3], swapped_contexts=1.0, same_paper=1.0).examples(range(200))
    across = {(a, b) for a in range(5) for b in range(5) if (a < 2) != (b < 2)}
    assert set(map(sources, examples)) == across


def test_the_smallest_corpora_swap_what_they_can(stream):
    pair, single = (stream([size], swapped_contexts=1.0).examples(range(10)) for size in (2, 1))
    assert set(map(sources, pair)) == {(0, 1), (1, 0)}
    assert {item.swapped for item in single} == {False}


def test_equation_4_counts_an_equal_context_as_the_right_one(stream):
    twins = stream([1, 1], swapped_contexts=1.0)
    twins.store[1] = replace(twins.store[1], context=twins.store[0].context)
    assert {item.swapped for item in twins.examples(range(10))} == {False}


@pytest.mark.parametrize(
    ("variant", "ccp", "msp"),
    [
        ("full", True, True),
        ("no-opt", True, False),
        ("no-context", False, True),
        ("formula-only", False, False),
    ],
)
def test_each_variant_has_the_objectives_of_section_4_4(stream, variant, ccp, msp):
    examples = stream([10, 10], InputFormat(**VARIANTS[variant])).examples(range(20))
    assert all(len(item.masked) for item in examples)
    assert {item.swapped for item in examples} == ({True, False} if ccp else {None})
    assert any(len(item.cut) for item in examples) == msp


def test_each_epoch_visits_every_row_in_a_new_order_with_new_masks(stream):
    examples = stream([20, 17]).examples(range(2 * 37))
    first, second = (
        {sources(p)[0]: set(p.masked) for p in e} for e in (examples[:37], examples[37:])
    )
    assert sorted(first) == sorted(second) == list(range(37))
    assert list(first) != list(second)
    assert all(first[row] != second[row] for row in first)


def test_an_example_depends_on_the_seed_and_its_index_alone(stream):
    whole = contents(stream([7, 8]).examples(range(40)))
    assert contents(stream([7, 8]).examples(range(13, 40, 3))) == whole[13::3]
    assert contents(stream([7, 8], seed=1).examples(range(40))) != whole


def test_a_share_of_formulas_stand_alone_and_a_subject_follows_what_is_shown(stream):
    subjects = np.array([(0, [0.0]), (20, [1.0])], [("start", int), ("subject", float, (1,))])
    examples = stream([20, 20], subjects=subjects, formulas_alone=0.25).examples(range(800))
    alone = [it for it in examples if it.swapped is None]
    assert 160 < len(alone) < 240
    assert {len(it.shown.ids) for it in alone} == {17}
    for it in examples:
        ids = it.shown.ids.copy()
        ids[it.masked] = it.answers
        papers = [ids[1] >= 30, ids[1 if it.swapped is None else 12] >= 30]
        assert it.subject == [np.mean(papers)]
