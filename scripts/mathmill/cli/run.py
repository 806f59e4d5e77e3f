"""`mathmill run`: check the settings, run Snakemake, and say briefly how it goes."""

import argparse
import logging
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from mathmill.cli import progress
from mathmill.cli.init import SETTINGS_FILE
from mathmill.config.home import HOME, SNAKEFILE
from mathmill.config.loading import load_settings, preset_names
from mathmill.config.overrides import as_assignments, user_settings
from mathmill.config.settings import Settings
from mathmill.jobs.changes import AGENDA, upgrade_notice
from mathmill.jobs.site import choose_site
from mathmill.jobs.workdir import claim_working_folder

TARGETS = (
    *("all", "corpus", "graph", "pretrain", "search", "topics", "headlines", "premises"),
    *("retrieval", "retriever", "fetch"),
)
# Snakemake's flags that ask for an answer of its own, or run other jobs than those planned.
_UNFILTERED = (
    *("--verbose", "--dag", "--d3dag", "--rulegraph", "--filegraph", "--report", "--li"),
    *("--summary", "--detailed", "--un", "--omit", "--delete", "--cleanup", "--print"),
    *("--version", "--debug", "--touch", "--batch", "--allowed", "--conda-create"),
)
_EPILOG = f"""\
Any other argument goes to Snakemake, such as -n, --cores 4 or a target:
  {", ".join(TARGETS)}

examples:
  mathmill run
  mathmill run --preset cpu --configfile mine.yaml
  mathmill run pretrain --config name=longer pretrain.training.steps=500
  mathmill run --preset paper --site site.yaml"""
_MOST_SCORES = 16
log = logging.getLogger(__name__)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="mathmill run",
        description="Run the workflow. It writes under results/<name>/ in the working folder.\n"
        f"With no preset and no settings file, it reads {SETTINGS_FILE}, or else runs the sample.",
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    several: dict[str, Any] = {"nargs": "+", "action": "extend", "default": []}
    parser.add_argument("--preset", help=f"one of {', '.join(preset_names())} (default: sample)")
    parser.add_argument("--configfile", "--configfiles", metavar="FILE", help="settings", **several)
    parser.add_argument("--config", "-C", metavar="KEY=VALUE", help="single settings", **several)
    parser.add_argument("--site", type=Path, help="submit to Slurm as this site file says")
    parser.add_argument("--profile", help="slurm, or a Snakemake profile of your own")
    parser.add_argument("--directory", "-d", type=Path, help="the working folder")
    parser.add_argument("--verbose", action="store_true", help="show Snakemake's own output")
    return parser


def prepare(
    arguments: list[str], load: Callable[[dict[str, Any]], Settings] = load_settings
) -> tuple[Settings, list[str]]:
    """Enter the working folder, and give the checked settings and Snakemake's arguments."""
    own, rest = _parser().parse_known_args(arguments)
    # A target after --configfile or --config would be taken for one more of their values.
    targets = [word for word in (*own.configfile, *own.config) if word in TARGETS]
    files = [Path(word) for word in own.configfile if word not in TARGETS]
    if not (files or own.preset) and (usual := (own.directory or Path()) / SETTINGS_FILE).is_file():
        log.info("Using the settings in %s.", usual)
        files = [usual]
    user = user_settings(files, [word for word in own.config if word not in TARGETS], own.preset)
    if own.site:
        choose_site(own.site)
    profile = _profile(own.profile or (own.site and "slurm"))
    if own.directory:
        own.directory.mkdir(parents=True, exist_ok=True)
        os.chdir(own.directory)
    settings = load(user)
    words = [*targets, *rest, *profile, *_defaults(rest, bool(profile)), *as_assignments(user)]
    return settings, words


def main(arguments: list[str]) -> None:
    settings, words = prepare(arguments)
    claim_working_folder()
    if any(word.startswith(_UNFILTERED) or word in ("-p", "-U", "-O", "-S") for word in arguments):
        sys.exit(run_snakemake(words))
    output, start = Path(f".snakemake/log/mathmill-{os.getpid()}.log"), time.monotonic()
    earlier = set(settings.results.glob("earlier/**/*"))
    with diverted(output) as screen:
        (watcher := progress.Progress(screen, settings == load_settings({}))).start()
        status = run_snakemake(words)
        watcher.end()
    if AGENDA.upgrades:
        log.warning(upgrade_notice(AGENDA.upgrades.values()))
    if set(settings.results.glob("earlier/**/*")) - earlier:
        log.warning("Files that were in the way have moved to %s/earlier/.", settings.results)
    if status and not AGENDA.problems:
        sys.exit("\n".join(progress.failures(output)))
    print(*_outcome(settings.results, time.monotonic() - start), sep="\n", flush=True)
    sys.exit("\n".join(AGENDA.problems) or None)


def run_snakemake(words: list[str]) -> int | str | None:
    """In this process, so that whatever stops the command stops the workflow."""
    from snakemake.cli import main as snakemake

    logging.getLogger("snakemake").propagate = False  # it has handlers of its own
    sys.argv = ["snakemake", *words]
    try:
        snakemake()
    except SystemExit as end:
        return end.code
    return 0


@contextmanager
def diverted(file: Path) -> Iterator[TextIO]:
    """Send this process's output, and its children's, to a file. Yield the real standard error."""
    file.parent.mkdir(parents=True, exist_ok=True)
    out, errors = (os.fdopen(os.dup(descriptor), "w") for descriptor in (1, 2))
    with out, errors, file.open("w") as sink:
        try:
            for descriptor in (1, 2):
                os.dup2(sink.fileno(), descriptor)
            yield errors
        finally:
            for stream, real in ((sys.stdout, out), (sys.stderr, errors)):
                stream.flush()
                os.dup2(real.fileno(), stream.fileno())


def _outcome(results: Path, seconds: float) -> Iterator[str]:
    if AGENDA.steps and not AGENDA.started.is_set():
        yield from progress.plan_table(AGENDA.steps)
        return
    yield f"Finished in {progress.duration(seconds)}." if AGENDA.steps else progress.NOTHING
    report = results / "report.html"
    if report not in AGENDA.results:
        yield f"Results are in {results}/"
        return
    from mathmill.report.run import Run
    from mathmill.report.summary import score_lines

    yield from score_lines(Run.open(results))[:_MOST_SCORES]
    yield f"The report is {report}"


def _profile(name: str | None) -> list[str]:
    if name is None:
        return []
    found = next((p for p in (Path(name), HOME / "profiles" / name) if p.is_dir()), None)
    return ["--profile", str(found.resolve()) if found else name]


def _defaults(given: list[str], profile: bool) -> list[str]:
    flags = ["--snakefile", SNAKEFILE, "--rerun-incomplete", "--show-failed-logs"]
    if not profile and not any(
        word.startswith(("-c", "--cores", "-j", "--jobs")) for word in given
    ):
        usable = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else None
        flags += ["--cores", str(len(usable)) if usable else "all"]
    return flags
