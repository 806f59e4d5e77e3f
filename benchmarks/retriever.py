"""Which start suits the retriever, and what each kind of pair is worth to it.

    python benchmarks/retriever.py results/cpu --starts intfloat/e5-small-v2 --kinds names rewrites

The run must have mined the retriever's pairs. Its start is scored on a small pool from the `dev`
split of each benchmark. So is each of `--starts`, and the run's start after a short training on
each of `--kinds` alone. Their rows give the gain in nDCG over the first, with its standard error.
"""

import argparse
import subprocess
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np
import torch

from mathmill.benchmarks.collection import Collection
from mathmill.benchmarks.premises.dataset import Dataset
from mathmill.config.loading import load_settings
from mathmill.config.overrides import user_settings
from mathmill.config.settings import Settings
from mathmill.evaluation.ranking import Judged, ndcg
from mathmill.files.history import read_history
from mathmill.files.trec import Qrels
from mathmill.files.vectors import unit
from mathmill.jobs.environment import prepare_jobs
from mathmill.jobs.script import command
from mathmill.model.sentence import SentenceEncoder

MAX_LENGTH = 128
POOL_CHARACTERS = 140_000  # so that every benchmark costs about the same


@dataclass(frozen=True)
class Pool:
    """Random `dev` queries, and all the documents that they judge."""

    collection: Collection
    qrels: Qrels

    @classmethod
    def of(cls, collection: Collection) -> "Pool":
        dev, texts = collection.qrels["dev"], collection.documents
        qrels, room = {}, POOL_CHARACTERS
        for query in Random(0).sample(sorted(dev), len(dev)):
            if room > 0 and (grades := {k: v for k, v in dev[query].items() if k in texts}):
                qrels[query] = grades
                read = (collection.queries[query], *map(texts.__getitem__, grades))
                room -= sum(min(len(text), 3 * MAX_LENGTH) for text in read)
        return cls(collection, qrels)

    def scores(self, encoder: SentenceEncoder) -> np.ndarray:
        """nDCG@10, or nDCG among a query's own documents if some are judged irrelevant."""
        names = sorted({name for grades in self.qrels.values() for name in grades})
        texts = [self.collection.documents[name] for name in names]
        documents = unit(encoder.encode_texts(texts, "document", MAX_LENGTH))
        asked = [self.collection.queries[query] for query in self.qrels]
        cosines = encoder.encode_texts(asked, "query", MAX_LENGTH) @ documents.T
        judged_only = any(0 in grades.values() for grades in self.qrels.values())
        found = []
        for (query, grades), row in zip(self.qrels.items(), cosines, strict=True):
            own = query if self.collection.is_document(query) else None
            judged = Judged.of((names[n] for n in np.argsort(-row) if names[n] != own), grades)
            found.append(ndcg(judged.condensed()) if judged_only else ndcg(judged, 10))
        return np.array(found)


def pools(run: Path, names: list[str]) -> Iterator[Pool]:
    for name in names:
        beir, premises = (run / it / name / "dataset.parquet" for it in ("retrieval", "premises"))
        yield Pool.of(
            Collection.read(beir) if beir.exists() else Dataset.read(premises).collection()
        )


def trained(run: Path, settings: Settings, kind: str, folder: Path) -> Path:
    recipe = settings.retriever.recipe.model_copy(update={"weights": {kind: 1}, "blends": [1.0]})
    flags = {name: folder / name for name in ("checkpoints", "trained", "history")}
    flags |= {"start": run / "retriever/start", "pairs": run / "retriever/pairs.parquet"}
    rest = {"recipe": recipe, "seed": 0, "code": "benchmark", "compute": settings.compute}
    prepare_jobs()
    call = command("train_retriever:train_retriever", folder, **flags, **rest, threads=1)
    subprocess.run(call, check=True)
    if not read_history(flags["history"])[-1]["blend"]:
        print(f"{kind}: nothing validated better than the start")
    return flags["trained"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path, help="results/<preset>")
    parser.add_argument("--starts", nargs="*", default=[])
    parser.add_argument("--kinds", nargs="*", default=[])
    parser.add_argument("--steps", type=int, default=30, help="of each training")
    benchmarks = ["named-formulas", "duplicates", "arqmath-formulas", "stacks", "star"]
    parser.add_argument("--benchmarks", nargs="+", default=benchmarks)
    options = parser.parse_args()
    torch.set_num_threads(1)
    steps = [f"retriever.training.{key}={options.steps}" for key in ("steps", "validate_every")]
    settings = load_settings(user_settings([], steps, options.run.name))
    each = list(pools(options.run, options.benchmarks))
    print("model", *options.benchmarks, "seconds", sep="\t")
    print("queries", *(len(pool.qrels) for pool in each), sep="\t")

    def show(name: str, model: str | Path, before: list[np.ndarray]) -> list[np.ndarray]:
        encoder, began = SentenceEncoder.load(model), time.process_time()
        found = [pool.scores(encoder) for pool in each]
        gains = [new - old for new, old in zip(found, before, strict=False)]
        cells = [f"{it.mean():+.3f} ± {it.std() / len(it) ** 0.5:.3f}" for it in gains]
        cells = cells or [f"{it.mean():.3f}" for it in found]
        print(name, *cells, f"{time.process_time() - began:.0f}", sep="\t", flush=True)
        return found

    start = show("start", options.run / "retriever/start", [])
    for name in options.starts:
        show(name, name, start)
    for kind in options.kinds:
        with tempfile.TemporaryDirectory() as folder:
            show(kind, trained(options.run, settings, kind, Path(folder)), start)


if __name__ == "__main__":
    main()
