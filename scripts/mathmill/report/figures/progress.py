"""Each task's score against the steps of pre-training."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mathmill.config.pretrain import SNAPSHOT
from mathmill.report.estimates import Estimate, Protocol
from mathmill.report.style import figure, label, line, new_figure

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from mathmill.report.run import Run

_CAPTION = (
    "Each task's score against the steps of pre-training, with 95% bootstrap intervals. Step 0 and"
    " the dashed line are the untrained model. The points between the ends are snapshots of one"
    " schedule, taken before its learning rate has fallen to zero"
)


@figure("pretraining-progress", "pretrain", _CAPTION)
def progress(run: Run) -> Figure | None:
    protocols = [it for it in run.main_protocols("search", "topics") if it in run.snapshots]
    if not (protocols and run.histories.get("full")):
        return None
    drawing = new_figure(2.0, wide=len(protocols) > 1)
    panels = drawing.subplots(1, len(protocols), squeeze=False)[0]
    for axes, protocol in zip(panels, protocols, strict=True):
        [metric] = run.main_measures(protocol)
        _plot(axes, _by_step(run, protocol, metric))
        axes.set_title(label(run.names.protocol(protocol), 30, 2))
        axes.set(xlabel="Step", ylabel=label(f"{run.names[metric]} (%)"))
    return drawing


def _by_step(run: Run, protocol: Protocol, metric: str) -> dict[int, Estimate]:
    ends = {0: "untrained", run.histories["full"][-1]["step"]: "mathbert"}
    found = {step: run.score(protocol, system, metric) for step, system in ends.items()}
    for name, scores in run.snapshots[protocol].items():
        found[int(name.removeprefix(SNAPSHOT))] = scores.get(metric)
    return {step: it for step in sorted(found) if (it := found[step])}


def _plot(axes: Axes, scores: dict[int, Estimate]) -> None:
    steps, found = list(scores), scores.values()
    axes.plot(steps, [100 * it.value for it in found], **line(0))
    lows, highs = [100 * it.low for it in found], [100 * it.high for it in found]
    axes.fill_between(steps, lows, highs, color=line(0)["color"], alpha=0.15, linewidth=0)
    if 0 in scores:
        axes.axhline(100 * scores[0].value, color="0.4", linestyle="--", linewidth=0.8)
