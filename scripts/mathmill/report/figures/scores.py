"""Scores and leads with their intervals: the summary's, and those that a user declares."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from math import ceil, nan
from typing import TYPE_CHECKING

from mathmill.config.report import DeclaredFigure
from mathmill.errors import InputError
from mathmill.report.catalogue import Exhibit
from mathmill.report.selection import Column, Entry, Grid, select, waiting_for
from mathmill.report.style import COLOURS, GREY, TALLEST, figure, label, line, new_figure
from mathmill.report.summary import Standing, standings
from mathmill.report.table import Number

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from mathmill.report.run import Run

_MOST_PANELS, _MOST_LEADS = 15, 6
_ROW = 0.15  # inches
_DIFFERENCES = (
    "The leading systems' differences from each benchmark's strongest simple baseline, with 95%"
    " intervals. A filled mark is significant after Holm's correction"
)


@figure("differences", "summary", _DIFFERENCES)
def differences(run: Run) -> Figure | None:
    tested = [it for it in standings(run) if any(n.lead for n in it.scores.values())][:_MOST_PANELS]
    if not tested:
        return None
    across = min(len(tested), 3)
    drawing = new_figure(ceil(len(tested) / across) * 1.95, wide=across > 1)
    for axes, standing in zip(_panels(drawing, len(tested), across), tested, strict=True):
        _leads(axes, run, standing)
    return drawing


def _leads(axes: Axes, run: Run, it: Standing) -> None:
    shown = [(s, n.lead, n.percent) for s, n in it.scores.items() if n.lead][:_MOST_LEADS]
    axes.axvline(0, color="0.4", linewidth=0.6)
    for place, (_, lead, percent) in enumerate(shown):
        value, low, high = _ends(Number(lead.estimate, percent))
        axes.plot([low, high], [place, place], color=COLOURS[0])
        fill = COLOURS[0] if lead.is_significant else "white"
        axes.plot(value, place, "o", color=COLOURS[0], markerfacecolor=fill)
    _name_rows(axes, [label(run.names[system], 22) for system, *_ in shown])
    title = (run.names.protocol(it.protocol), run.names[it.metric])
    axes.set_title("\n".join(label(part, 35) for part in title), loc="right")
    axes.set_xlabel(label(f"Lead over {run.names[it.baseline or '']}"), loc="right")
    axes.locator_params("x", nbins=3, steps=[1, 2, 5, 10])
    axes.xaxis.set_major_formatter(lambda lead, _: f"{lead:zg}".replace("-", "−"))


def declared_figures(run: Run) -> Iterator[Exhibit[Figure]]:
    for name, it in run.report.figures.items():
        if not waiting_for(run, it):
            grid = select(run, it, f"report.figures.{name}")
            title = f"{(it.caption or name).rstrip('.')}. {' '.join(_notes(grid))}".strip()
            yield Exhibit(name, "declared", title, "", partial(_declared, grid, it))


def _notes(grid: Grid) -> Iterator[str]:
    numbers = [it for e in grid.entries for c in grid.columns if (it := grid.number(e, c))]
    if any(number.interval for number in numbers):
        yield "Whiskers span the 95% bootstrap intervals."
    yield from grid.notes()


def _declared(grid: Grid, declared: DeclaredFigure, run: Run) -> Figure | None:
    if not grid.entries:
        return None
    wide, bars, count = declared.width == "page", declared.kind == "bars", len(grid.columns)
    rows = ceil(count / ((4 if wide else 2) if bars else (3 if wide else 1)))
    systems = list(dict.fromkeys(entry.system for entry in grid.entries))
    legend = 0 if bars else _ROW * ceil(len(systems) / (4 if wide else 2))
    height = rows * (1.0 + _ROW * len(grid.entries) if bars else 1.8) + legend
    if height > TALLEST:
        raise InputError(
            f"{grid.where}: it is too tall for a page; choose fewer systems or measures"
        )
    drawing, across = new_figure(height, wide), ceil(count / rows)
    for axes, column in zip(_panels(drawing, count, across, bars), grid.columns, strict=True):
        axes.set_title(label(column.group, (80 if wide else 34) // across, 2))
        _bars(axes, grid, column) if bars else _lines(axes, grid, column, systems)
    if not bars:
        handles = [drawing.axes[0].plot([], [], **line(n))[0] for n in range(len(systems))]
        names = [label(grid.names[system]) for system in systems]
        drawing.legend(handles, names, loc="outside lower center", ncols=4 if wide else 2)
    return drawing


def _bars(axes: Axes, grid: Grid, column: Column) -> None:
    """A bar for each system, named on the axis, so that no colour carries a meaning."""
    for place, entry in enumerate(grid.entries):
        value, low, high = _ends(grid.number(entry, column))
        axes.barh(place, value, 0.7, color=GREY, edgecolor=COLOURS[0], linewidth=0.6)
        axes.plot([low, high], [place, place], color="black", marker="|", linewidth=0.8)
    _name_rows(axes, [label(grid.label(entry), 32) for entry in grid.entries])
    axes.set(xlabel=_measure(grid, column), xlim=(0, None))
    axes.locator_params("x", nbins=3 if len(grid.columns) > 1 else 5)


def _lines(axes: Axes, grid: Grid, column: Column, systems: Sequence[str]) -> None:
    """A line for each system, across the experiments."""
    for place, system in enumerate(systems):
        entries = (Entry(name, system, run) for name, run in grid.runs.items())
        ends = [_ends(grid.number(e, column) if e in grid.entries else None) for e in entries]
        errors = [[max(v - low, 0) for v, low, _ in ends], [max(h - v, 0) for v, _, h in ends]]
        values = [value for value, *_ in ends]
        aside = 0.12 * (place - (len(systems) - 1) / 2) / len(systems)  # so that whiskers show
        across = [number + aside for number in range(len(ends))]
        axes.errorbar(across, values, errors, elinewidth=0.5, capsize=2, **line(place))
    names = [label(grid.names[name], max(8, 40 // len(grid.runs)), 2) for name in grid.runs]
    axes.set_xticks(range(len(names)), names)
    axes.set(ylabel=_measure(grid, column), xlim=(-0.4, len(names) - 0.6))


def _measure(grid: Grid, column: Column) -> str:
    return label(grid.names[column.metric] + " (%)" * grid.is_percent(column), 18, 2)


def _ends(number: Number | None) -> tuple[float, float, float]:
    """A value and the ends of its interval. What is NaN is not drawn."""
    if number is None:
        return nan, nan, nan
    it, scale = number.estimate, 100 if number.percent else 1
    return it.value * scale, it.low * scale, it.high * scale


def _panels(drawing: Figure, count: int, across: int, same_rows: bool = False) -> list[Axes]:
    grid = drawing.subplots(ceil(count / across), across, squeeze=False, sharey=same_rows)
    for spare in grid.flat[count:]:
        spare.remove()
    return list(grid.flat[:count])


def _name_rows(axes: Axes, names: Sequence[str]) -> None:
    axes.set_yticks(range(len(names)), names)
    axes.set_ylim(len(names) - 0.4, -0.6)
    axes.tick_params(left=False)
