"""`pretrain.keep`: without its job, a finished model is a source that nothing makes again."""

from pathlib import Path

from mathmill.config.corpus import Shares
from mathmill.errors import InputError
from mathmill.jobs.contents import sha256
from mathmill.jobs.job import Job
from mathmill.jobs.records import lineage, record_of
from mathmill.jobs.store import checksum_if_any


def without_kept(start: list[Job], variants: list[list[Job]], shares: Shares) -> list[Job]:
    """Each variant's jobs are its training, and then those that read its weights."""
    kept = [jobs for jobs in variants if _is_finished(jobs[0])]
    unfinished = [job for jobs in variants if jobs not in kept for job in jobs]
    later = []
    for training, *readers in kept:
        weights = training.writes[-1]
        _check_held_out(weights, shares)
        later += [job for job in readers if not _is_made_from(job.writes[0], [weights])]
        if readers[0] in later and not _is_made_from(weights, training.reads):
            raise InputError(
                f"pretrain.keep: {weights} has no scores, and its examples have been replaced. "
                "Run `pretrain` with the settings that trained it, which finds both again."
            )
    lacking = [job for job in start if not (kept and job.writes[0].exists())]
    return [*lacking, *unfinished, *later]


def _is_finished(training: Job) -> bool:
    """Its history comes first and its weights last. It need not have the snapshots between."""
    return training.writes[0].exists() and training.writes[-1].exists()


def made_with(weights: Path, path: Path) -> bool:
    """Whether the job that wrote the weights also wrote what is now at `path`."""
    written = record_of(str(weights), sha256(weights)).get("outputs", {})
    return path.exists() and written.get(str(path)) == sha256(path)


def _is_made_from(output: Path, inputs: list[Path]) -> bool:
    if not output.exists():
        return False
    read = record_of(str(output), sha256(output)).get("inputs", {})
    return all(read.get(str(path)) in (None, checksum_if_any(path)) for path in inputs)


def _check_held_out(weights: Path, shares: Shares) -> None:
    """Raising a share moves training papers into it; lowering one does no harm."""
    corpus = str(Path(*weights.parts[:2], "corpus/train.parquet"))
    merges = [record for record in lineage({str(weights): weights}) if corpus in record["outputs"]]
    if not merges:
        raise InputError(f"pretrain.keep: no record says on which papers {weights} was trained")
    for split, was in merges[0]["settings"]["shares"].items():
        if getattr(shares, split) > was:
            raise InputError(
                f"pretrain.keep: {weights} was trained with corpus.shares.{split} at {was}, so a "
                "larger share would score it on papers that it saw. Go back, or train it again."
            )
