"""Each paper's subject: its place among the training papers, by latent semantic analysis.

It is found from the words around the paper's formulas, and from no label.
"""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, Normalizer

from mathmill.files.atomic import atomic_path
from mathmill.model.pooled import SUBJECT_WIDTH
from mathmill.training.examples import ExampleStore

_MOST_PAPERS = 20_000  # that the analysis is fitted to
_AT_ONCE = 1000  # papers


def write_subjects(stores: Sequence[ExampleStore], words: int, paths: Sequence[Path]) -> None:
    """For each store, a row for each paper. Only the first store's papers shape the analysis."""
    analysis = _fit(stores[0], words)
    for store, path in zip(stores, paths, strict=True):
        papers = store.papers()
        table = np.zeros(len(papers), [("start", np.int64), ("subject", np.float32, SUBJECT_WIDTH)])
        table["start"], counts = [paper.start for paper in papers], _counts(store, papers, words)
        for first in range(0, len(papers), _AT_ONCE):
            found = analysis.transform(sparse.vstack(list(islice(counts, _AT_ONCE))))
            table["subject"][first : first + _AT_ONCE, : found.shape[1]] = found
        with atomic_path(path) as draft, draft.open("wb") as file:
            np.save(file, table)


def _fit(store: ExampleStore, words: int) -> Pipeline:
    papers = store.papers()
    if len(papers) < 2:
        # One paper differs from no other, so every subject is zero.
        return make_pipeline(FunctionTransformer(lambda counts: np.zeros((counts.shape[0], 1))))
    sample = papers[:: -(-len(papers) // _MOST_PAPERS)]
    components = PCA(min(SUBJECT_WIDTH, len(sample) - 1), svd_solver="arpack", random_state=0)
    analysis = make_pipeline(TfidfTransformer(sublinear_tf=True), components, Normalizer())
    return analysis.fit(sparse.vstack(list(_counts(store, sample, words))))


def _counts(store: ExampleStore, papers: list[range], words: int) -> Iterator[sparse.csr_matrix]:
    for paper in papers:
        ids = np.concatenate([stored.context.ids for stored in store.take(paper)])
        yield sparse.csr_matrix(np.bincount(ids, minlength=words).astype(float))
