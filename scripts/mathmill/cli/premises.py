"""`mathmill premises`: rank premises for a statement with a finished run's recommender."""

import argparse
import json
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from mathmill.cli.arguments import DEFAULT_RUN, runs, text
from mathmill.cli.display.premises import Display, Shown
from mathmill.errors import InputError
from mathmill.files.text import text_stream
from mathmill.systems.interface import load_system

if TYPE_CHECKING:
    from mathmill.systems.retrieval.recommender.system import Suggestion

Ranked = list[tuple["Suggestion", Shown]]
LONGEST_STATEMENT = 100_000
_MOST_LINES = 20  # of one premise
# Datasets with titles come first. Those that are not named here are the user's LaTeX projects.
_ORDER = {"proofwiki": -3, "naturalproofs": -2, "nlps": -1, "star": 1}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="mathmill premises",
        description="Rank the definitions and results that a proof of a statement may need.",
        epilog="example:\n  mathmill premises 'Let $G$ be a cyclic group. Then $G$ is abelian.'",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("statement", nargs="?", help="maths in dollars; without it, each line of standard input")
    add("--top", type=int, default=10, metavar="N", help="how many premises (default: 10)")
    add("--json", action="store_true", help="print one JSON object for each statement")
    add("--dataset", metavar="NAME", help="whose premises (default: proofwiki, if the run has it)")
    add(
        "--model",
        type=Path,
        metavar="DIR",
        help=f"a run such as results/cpu, or a recommender's folder {DEFAULT_RUN}",
    )
    return parser


def _find(model: Path | None, dataset: str | None) -> Path:
    inside = (
        folder / "recommender"
        for run in runs(model)
        for folder in sorted(run.glob("premises/*"), key=lambda it: (_ORDER.get(it.name, 0), it))
        if dataset in (None, folder.name)
    )
    for folder in (*runs(model), *inside):
        if (folder / "ranker.npz").is_file():
            return folder
    wanted = f"{dataset or 'premise'} recommender in {model or 'results/'}"
    raise InputError(f"no {wanted}: make one with `mathmill run premises`, or name it with --model")


def _statements(given: str | None) -> Iterator[str]:
    lines = text_stream(sys.stdin.buffer) if given is None else [text(given)]
    for line in lines:
        if len(line) > LONGEST_STATEMENT:
            raise InputError(f"a statement may have {LONGEST_STATEMENT:,} characters at most")
        if line.strip():
            yield line.strip()


def _as_json(statement: str, ranked: Ranked) -> str:
    premises = [
        {"id": it.premise.id, "title": it.premise.title, "text": it.premise.text, "score": it.score}
        | vars(shown)
        for it, shown in ranked
    ]
    return json.dumps({"statement": statement, "premises": premises}, ensure_ascii=False)


def _as_text(statement: str, ranked: Ranked) -> str:
    lines = [f"Premises for: {textwrap.shorten(statement, 80, placeholder=' ...')}"]
    for rank, (suggestion, shown) in enumerate(ranked, 1):
        lines += ["", f"{rank:>3}. {shown.name} (score {suggestion.score:.2f})"]
        lines += [f"     {line}" for line in _body(shown)]
    return "\n".join([*map(_harmless, lines), ""])


def _body(shown: Shown) -> Iterator[str]:
    lines = [line for line in shown.clean_text.splitlines() if line.strip()]
    if " ".join(shown.clean_text.split()) != shown.name:
        yield from lines[:_MOST_LINES]
        if more := len(lines[_MOST_LINES:]):
            yield f"... (--json gives all {_MOST_LINES + more} lines)"
    if shown.url:
        yield shown.url


def _harmless(line: str) -> str:
    """A dataset's text must not steer the terminal."""
    return "".join(it if it.isprintable() else " " if it.isspace() else "\ufffd" for it in line)


def main(arguments: list[str]) -> None:
    parser = _parser()
    options = parser.parse_args(arguments)
    if options.top < 1:
        parser.error("--top must be at least 1")
    if options.statement is not None and not options.statement.strip():
        parser.error("the statement is empty")
    folder = _find(options.model, options.dataset)
    print(f"using {folder}", file=sys.stderr)
    advisor, render = load_system(folder), _as_json if options.json else _as_text
    display = Display.of(folder)
    for statement in _statements(options.statement):
        ranked = [(it, display.show(it.premise)) for it in advisor.suggest(statement, options.top)]
        print(render(statement, ranked), flush=True)
