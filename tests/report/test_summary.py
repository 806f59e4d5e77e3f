from dataclasses import replace
from math import nan

import pytest

from mathmill.report.estimates import corrected
from mathmill.report.summary import score_lines, standings


def verdicts(run):
    [standing] = standings(run)
    return standing.verdicts


def test_holms_correction_agrees_with_a_hand_calculation(run_of, lead):
    raw = [0.01, 0.04, nan, 0.03, 0.005, 0.6]
    run = run_of([], [lead("topics", f"s{n}", "tfidf", 0.1, p) for n, p in enumerate(raw)])
    adjusted = [it.p for it in corrected(run.differences)]
    assert adjusted == pytest.approx([0.04, 0.09, nan, 0.09, 0.025, 0.6], nan_ok=True)


@pytest.mark.parametrize(
    ("p_values", "ending"),
    [
        ([], "this pair was not tested."),
        ([0.0001], "beyond the noise (p < 0.001)."),
        ([0.3], "within the noise (p = 0.300)."),
        ([0.01, 0.07], "within the noise (p = 0.070)."),
    ],
)
def test_a_paired_test_decides(run_of, score, lead, p_values, ending):
    scores = [score("topics", "mathmill", 0.4), score("topics", "tfidf", 0.5)]
    leads = [lead("topics", "mathmill", "tfidf", -0.1, p) for p in p_values]
    run = run_of(scores, leads, len(p_values))
    assert verdicts(run) == [f"mathmill is 10.0 below TF-IDF: {ending}"]


def test_seeds_that_disagree_are_noise(run_of, lead):
    leads = [lead("topics", "mathbert", "bert", difference, 0.001) for difference in (0.3, -0.1)]
    [difference] = run_of([], leads, seeds=2).differences
    assert not difference.is_significant


def test_a_test_that_only_some_seeds_have_is_left_out(run_of, lead):
    assert run_of([], [lead("topics", "mathmill", "tfidf", 0.3, 0.001)], seeds=2).differences == []


@pytest.mark.parametrize(
    ("seeds", "ending"),
    [(1, "one seed cannot show that either training is better."), (2, "noise (p < 0.001).")],
)
def test_one_kind_of_training_beats_another_only_over_seeds(run_of, score, lead, seeds, ending):
    scores = [score("topics", "mathbert", 0.5), score("topics", "untrained", 0.4)] * seeds
    run = run_of(scores, [lead("topics", "mathbert", "untrained", 0.1, 0.0001)] * seeds, seeds)
    [verdict] = verdicts(run)
    assert verdict.startswith("MathBERT is 10.0 above Untrained MathBERT") and verdict.endswith(
        ending
    )


def test_too_few_units_give_no_verdict(run_of, score, lead):
    scores = [score("topics", "mathmill", 0.9, nan), score("topics", "tfidf", 0.1, nan)]
    run = run_of(scores, [lead("topics", "mathmill", "tfidf", 0.8, nan, nan)])
    assert verdicts(run) == ["mathmill is 80.0 above TF-IDF: too few test items to tell."]


@pytest.mark.parametrize(
    ("task", "values", "baseline"),
    [
        ("headlines", {"lead": 0.31, "constant": 0.35, "longest-formula": 0.37}, "longest-formula"),
        ("premises", {"bm25": 0.11, "neighbours": 0.29, "mine": 0.4}, "neighbours"),
        ("search", {"tfidf": 0.63, "their-engine": 0.66, "structure": 0.7}, "their-engine"),
        ("retrieval", {"random": 0.0, "bm25": 0.2, "any-encoder": 0.5}, "bm25"),
    ],
)
def test_every_system_is_shown_beside_the_strongest_simple_one(
    run_of, score, task, values, baseline
):
    first_stage = score("search", "their-engine", 0.6, setting="published runs")
    [standing] = standings(run_of([*(score(task, *it) for it in values.items()), first_stage]))
    assert (list(standing.scores), standing.baseline) == (list(values)[::-1], baseline)


def test_a_terminal_gets_the_best_ours_and_the_baseline(run_of, score):
    values = {"bm25": 0.2, "random": 0, "mathmill": 0.3, "mine": 0.4}
    assert score_lines(run_of([score("retrieval", *pair) for pair in values.items()])) == [
        "stacks (dev), nDCG@10: mine 0.400, mathmill 0.300, bm25 0.200"
    ]


def test_a_run_with_no_benchmark_ends_with_what_the_model_learnt(run_of, score):
    values = {"mathbert": 0.58, "start": 0.52, "chance": 0.54}
    where = {"setting": "full", "metric": "ccp_accuracy"}
    rows = [replace(score("topics", *it, **where), task="pretrain") for it in values.items()]
    assert score_lines(run_of(rows)) == [
        "The model matches a formula to its prose: 52.0% before, 58.0% after (chance 54.0%)"
    ]
