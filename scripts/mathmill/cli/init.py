"""`mathmill init`: a settings file for the user's own papers."""

import argparse
import json
import logging
import os
import re
import shlex
from contextlib import suppress
from pathlib import Path

from mathmill.config.corpus import Shares
from mathmill.config.home import HOME
from mathmill.config.loading import load_settings, preset_names
from mathmill.errors import InputError
from mathmill.files.atomic import write_text

SETTINGS_FILE = Path("mathmill.yaml")
log = logging.getLogger(__name__)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="mathmill init",
        description="Write a commented settings file that pre-trains on your own papers.",
        epilog="example:\n  mathmill init my-papers/\n  mathmill run",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "papers",
        nargs="*",
        metavar="PATH",
        help=".tex file, folder, e-print or bulk tar (default: papers/)",
    )
    parser.add_argument("--out", type=Path, default=SETTINGS_FILE, help="default: %(default)s")
    return parser


def main(arguments: list[str]) -> None:
    options = _parser().parse_args(arguments)
    if os.path.lexists(options.out):
        raise InputError(f"{options.out} exists already: edit it, or choose another with --out")
    _check_paths(options.papers, options.out)
    papers = [json.dumps(path, ensure_ascii=False) for path in options.papers or ["papers/"]]
    named = [] if options.out == SETTINGS_FILE else ["--configfile", str(options.out)]
    command = shlex.join(["mathmill", "run", *named])
    text = _settings(papers, command, _name(options.papers, options.out), _shares(options.papers))
    try:
        write_text(options.out, text)
    except OSError as error:
        raise InputError(f"{options.out}: {error.strerror}") from error
    then = "Run" if options.papers else "Put your LaTeX sources in papers/, then run"
    log.info("Wrote %s. %s:\n  %s", options.out, then, command)


def _check_paths(papers: list[str], out: Path) -> None:
    for path in papers:
        # Not pathlib's, which takes "" for the working folder and raises for a closed one.
        if not os.path.exists(path):  # noqa: PTH110
            raise InputError(f"{path or repr(path)}: no such file or folder")
    for path in (*papers, str(out)):
        if re.search(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", path):
            raise InputError(f"{path!r}: the name is not plain UTF-8 text; rename it")


def _shares(papers: list[str]) -> Shares:
    from mathmill.cli.shares import USUAL, shares_for  # `mathmill run` imports this module

    with suppress(InputError):  # the folder is still empty
        if shares := shares_for(papers) if papers else USUAL:
            return shares
    log.warning(
        "Too few of these papers have display formulas to give training, validation and test one"
        " each. Add more before you run. `mathmill index` can search them as they are."
    )
    return USUAL


def _name(papers: list[str], out: Path) -> str:
    """After a file of the user's choosing, or else after the papers; never a preset's."""
    source = out if out != SETTINGS_FILE else Path(*papers[:1] or ["papers"]).resolve()
    name = re.sub(r"[^A-Za-z0-9]+", "-", source.stem).strip("-")[:60] or "papers"
    return f"my-{name}" if name in preset_names() else name


def _settings(papers: list[str], command: str, name: str, shares: Shares) -> str:
    training = load_settings({"preset": "cpu"}).pretrain.training
    return f"""\
# Pre-trains MathBERT on your own papers:  {command}
# Every other setting, with its comment: {HOME / "config.yaml"}

name: "{name}"  # results go to results/<name>/
preset: cpu  # a two-layer BERT

sources:
  # .tex files, a folder for each paper, e-prints or bulk tars, or folders of those.
  arxiv: [{", ".join(papers)}]
  # For topic classification: JSON Lines of {{"id": a paper's name, "categories": "math.NT"}}.
  arxiv_metadata: null
  # Delete one of these groups to download its data and score your model on it.
  proofwiki: null  # premise selection
  star: null

  ntcir_corpus: null  # formula search

  questions: null  # headline generation

corpus:
  # Papers are held out by a hash of their name, and each split needs at least one.
  shares: {{validation: {shares.validation}, test: {shares.test}}}

pretrain:
  start: google/bert_uncased_L-2_H-128_A-2  # any BERT's hub name or folder; null for scratch
  training:
    steps: {training.steps}  # the run shows the time that they take
    batch_size: {training.batch_size}
    learning_rate: {training.learning_rate:.1e}  # for BERT-base, about 5.0e-5
  snapshots: []  # steps at which the model is also saved, and scored on search and topics

compute:
  gpus: 0
"""
