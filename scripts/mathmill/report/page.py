"""report.html: one page that needs no other file and runs no script."""

import base64
import re
import shlex
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

from mathmill.files.history import History
from mathmill.files.statistics import Statistics
from mathmill.report import caveats, making, mathml
from mathmill.report.catalogue import STAGES, Exhibit
from mathmill.report.examples import Example
from mathmill.report.figures import figures_of
from mathmill.report.paper import Tables
from mathmill.report.run import FAILURES, Run
from mathmill.report.selection import waiting_for
from mathmill.report.style import is_wide
from mathmill.report.summary import CONTROLS, Standing, skills, standings
from mathmill.report.templates import render

# The page includes these. A rule's code digest covers the files that its modules name.
_PARTS = {"css": "report.css", "macros": "macros.html.jinja"}
_LOSSES = re.compile(r"dropped|skipped|left out|removed|without")


@dataclass(frozen=True)
class Group:
    stage: str
    title: str
    counts: Counter[str]

    @property
    def is_loss(self) -> bool:
        return bool(_LOSSES.search(self.title))


@dataclass(frozen=True)
class Picture:
    exhibit: Exhibit[Any]
    path: Path

    @property
    def address(self) -> str:
        return f"data:image/png;base64,{base64.b64encode(self.path.read_bytes()).decode()}"

    @property
    def is_wide(self) -> bool:
        return is_wide(self.path)


@dataclass(frozen=True)
class Extras:
    """What only the page shows."""

    settings: Mapping[str, Any]
    provenance: Mapping[str, Any]
    statistics: Sequence[tuple[str, Statistics]] = ()  # with the stage that counted them
    examples: Sequence[Example] = ()
    samples: Sequence[Mapping[str, Any]] = ()

    @property
    def name(self) -> str:
        return self.settings.get("name") or self.settings["preset"]


def pictures_in(folder: Path, run: Run) -> list[Picture]:
    every = (Picture(exhibit, folder / f"{exhibit.name}.png") for exhibit in figures_of(run))
    return [picture for picture in every if picture.path.is_file()]


def render_page(run: Run, tables: Tables, pictures: Sequence[Picture], extras: Extras) -> str:
    summary, groups = list(standings(run)), list(_groups(extras.statistics))
    shown = {exhibit.stage for exhibit, _ in tables} | {it.exhibit.stage for it in pictures}
    return render(
        "report.html.jinja",
        parts=_PARTS,
        run=run,
        extras=extras,
        stages=STAGES,
        sections=[stage for stage in STAGES if stage in shown - {"summary"}],
        warnings=list(_warnings(run)),
        sample=caveats.SAMPLE,
        standings=summary,
        controls=CONTROLS,
        caveats=list(_caveats(run, summary)),
        skills=list(skills(run)),
        commands=_commands(run, extras),
        tables=tables,
        pictures=pictures,
        groups=groups,
        speeds={variant: _speed(history) for variant, history in run.histories.items()},
        making=making,
        mathml=mathml,
    )


def _warnings(run: Run) -> Iterator[str]:
    yield from [caveats.SAMPLE] * run.is_sample
    for name, cause in run.failures:
        yield f"The system {name} failed, so some or all of its scores are missing: {cause}"
    for name, declared in (*run.report.tables.items(), *run.report.figures.items()):
        if waiting := waiting_for(run, declared):
            yield f"{name} is left out, because the experiment {waiting[0]} has not been run."


def _caveats(run: Run, summary: Sequence[Standing]) -> Iterator[str]:
    systems = [system for it in summary for system in it.scores]
    yield from caveats.caveats([it.protocol for it in summary], systems, run.encoders)
    if not all(number.interval for it in summary for number in it.scores.values()):
        yield caveats.TOO_FEW


def _commands(run: Run, extras: Extras) -> list[str]:
    """They index this run's corpus, and search it for one of its own formulas."""
    if not extras.examples:
        return []
    folder, index = f"results/{extras.name}", f"{extras.name}-index"
    model = ["--model", f"{folder}/models/full"] if "full" in run.histories else []
    query = min((it.latex for it in extras.examples), key=len)
    commands = (
        ["index", f"{folder}/corpus", "--out", index, *model],
        ["search", index, *["--"] * query.startswith("-"), query],
        ["serve", index],
    )
    return [shlex.join(["mathmill", *words]) for words in commands]


def _groups(statistics: Sequence[tuple[str, Statistics]]) -> Iterator[Group]:
    for stage, part in statistics:
        for title, counts in part.groups.items():
            if counts and title != FAILURES:
                yield Group(stage, title, counts)


def _speed(history: History) -> dict[str, float]:
    train = [row for row in history if row["split"] == "train"]
    measures = ("tokens_per_second", "waiting_for_data")
    speed = {name: median([row[name] for row in train] or [0]) for name in measures}
    return {"steps": history[-1]["step"], **speed}
