from dataclasses import replace

import pytest

from mathmill.evaluation.rows import write_comparisons, write_scores
from mathmill.report.figures import FIGURES
from mathmill.report.run import Run


def test_snapshots_are_drawn_by_step_and_stay_out_of_tables_and_tests(tmp_path, score, lead):
    values = {"mathbert": 0.6, "mathbert-step-100": 0.5, "mathbert-step-20": 0.4, "untrained": 0.3}
    write_scores(tmp_path / "metrics.tsv", [score("topics", *it) for it in values.items()])
    leads = [lead("topics", name, "untrained", 0.1, 0.03) for name in list(values)[:3]]
    write_comparisons(tmp_path / "comparisons.tsv", leads)
    run = replace(Run.open(tmp_path), histories={"full": [{"step": 0}, {"step": 300}]})

    [axes] = FIGURES["pretraining-progress"].build(run).axes
    curve, untrained = axes.lines
    assert list(curve.get_xdata()) == [0, 20, 100, 300]
    assert list(curve.get_ydata()) == pytest.approx([30, 40, 50, 60])
    assert untrained.get_ydata() == pytest.approx([30, 30])
    assert run.systems(*run.protocols("topics")) == ["mathbert", "untrained"]
    assert [it.system for it in run.differences] == ["mathbert"]
