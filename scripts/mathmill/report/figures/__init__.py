"""Every figure. Importing a module here enters its figures in the catalogue."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from mathmill.files.atomic import write_text
from mathmill.report.catalogue import Exhibit
from mathmill.report.figures import confusions, counts, curves, progress, scores, trees
from mathmill.report.paper import MARK, caption
from mathmill.report.run import Run
from mathmill.report.style import figure, save

FIGURES = figure
__all__ = [
    "FIGURES",
    "confusions",
    "counts",
    "curves",
    "draw",
    "figures_of",
    "progress",
    "scores",
    "trees",
]


def figures_of(run: Run) -> list[Exhibit[Any]]:
    return FIGURES.after(scores.declared_figures(run))


def draw(run: Run, exhibits: Iterable[Exhibit[Any]], folder: Path) -> None:
    """Those for which the run has something."""
    for it in exhibits:
        if drawing := it.build(run):
            save(drawing, folder / f"{it.name}.png")
            save(drawing, folder / f"{it.name}.pdf")
            text = caption(it.title, f"fig:{it.name}")
            write_text(folder / "captions" / f"{it.name}.tex", f"{MARK}\n{text}")
