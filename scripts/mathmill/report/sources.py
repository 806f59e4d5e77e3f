"""Which files a report is made from."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from mathmill.errors import InputError
from mathmill.files.versions import read_versioned

_SCORE_FILES = ("metrics.tsv", "comparisons.tsv", "outcomes.parquet", "settings.json")


@dataclass(frozen=True)
class ScoreFiles:
    """Of one experiment, with a file of each kind for each seed."""

    metrics: Sequence[Path]
    comparisons: Sequence[Path]
    outcomes: Sequence[Path] = ()  # each unit's results, for tests that comparisons.tsv lacks
    settings: Sequence[Path] = ()

    @classmethod
    def within(cls, folder: Path) -> Self:
        if not (folder / "metrics.tsv").is_file():
            raise InputError(f"{folder}: it has no metrics.tsv, so it is not a finished run")
        return cls.of_seeds([folder, *_further_seeds(folder)], Path.is_file)

    @classmethod
    def of_seeds(cls, folders: Sequence[Path], exists: Callable[[Path], bool]) -> Self:
        files = ([folder / name for folder in folders] for name in _SCORE_FILES)
        return cls(*(list(filter(exists, paths)) for paths in files))


def _further_seeds(folder: Path) -> list[Path]:
    """A seed that has left the settings may have left its folder behind."""
    found = sorted(path.parent for path in folder.glob("seeds/*/metrics.tsv"))
    current = recorded_settings(folder).get("more_seeds", [seed.name for seed in found])
    return [folder / "seeds" / str(seed) for seed in current]


def folder_of(experiment: str, results: Path = Path("results")) -> Path:
    """A run's name, or else the path of its folder."""
    return Path(experiment).expanduser() if "/" in experiment else results / experiment


def recorded_settings(folder: Path) -> dict[str, Any]:
    return read_settings(folder / "settings.json")


def read_settings(path: Path) -> dict[str, Any]:
    return read_versioned(path, 1)["settings"] if path.is_file() else {}


@dataclass(frozen=True)
class RunFiles:
    scores: ScoreFiles
    experiments: Mapping[str, ScoreFiles] = field(default_factory=dict)  # that the settings name
    statistics: Mapping[str, Sequence[Path]] = field(default_factory=dict)  # by stage
    histories: Sequence[Path] = ()
    similarity: Path | None = None
    confusions: Path | None = None
