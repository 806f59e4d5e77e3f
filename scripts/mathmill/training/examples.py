"""The corpus as ids: tokenised once into an Arrow file that `datasets` maps into memory."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice, pairwise
from operator import itemgetter
from pathlib import Path

import datasets
import numpy as np
import pyarrow as pa

from mathmill.errors import InputError
from mathmill.files.atomic import atomic_path
from mathmill.files.parquet import ROWS_PER_GROUP, Row
from mathmill.files.versions import check_version
from mathmill.model.layout import Context, FormulaIds
from mathmill.model.vocabulary import Vocabulary
from mathmill.training.sampling import Stored

VERSION = 1
_LISTS = ("tokens", "token_nodes", "nodes", "parents", "context")
_NUMBERS = ("centre", "paper_start", "paper_stop")
_SCHEMA = pa.schema(
    [(name, pa.list_(pa.int32())) for name in _LISTS] + [(name, pa.int64()) for name in _NUMBERS],
    {"mathmill": "examples", "version": str(VERSION)},
)


def write_examples(corpus: Iterable[Row], words: Vocabulary, path: Path) -> None:
    rows = _tokenised(corpus, words)
    with atomic_path(path) as draft, pa.ipc.new_stream(str(draft), _SCHEMA) as stream:
        while group := list(islice(rows, ROWS_PER_GROUP)):
            stream.write_table(pa.Table.from_pylist(group, _SCHEMA))


def _tokenised(corpus: Iterable[Row], words: Vocabulary) -> Iterator[Row]:
    stop = 0
    for _, grouped in groupby(corpus, itemgetter("paper")):
        paper = list(grouped)
        start, stop = stop, stop + len(paper)
        for row in paper:
            formula = words.formula(row["tokens"], row["nodes"], row["parents"], row["token_nodes"])
            context = words.context(row["context"])
            around = {"context": context.ids, "centre": context.centre}
            yield {**vars(formula), **around, "paper_start": start, "paper_stop": stop}


class ExampleStore:
    def __init__(self, path: Path) -> None:
        with pa.ipc.open_stream(str(path)) as stream:
            version = int(stream.schema.metadata[b"version"])
        check_version(path, version, VERSION)
        self._dataset = datasets.Dataset.from_file(str(path)).with_format("arrow")
        if not len(self):
            raise InputError(
                f"{path}: no formula fell in this split. Add papers or change corpus.shares."
            )

    def __len__(self) -> int:
        return len(self._dataset)

    def papers(self) -> list[range]:
        """The rows of each."""
        stops = self._dataset.unique("paper_stop")
        return [range(*ends) for ends in pairwise([0, *sorted(stops)])]

    def take(self, rows: Sequence[int]) -> list[Stored]:
        if not rows:
            return []
        table = self._dataset[list(rows)]
        lists = [_arrays(table[name].combine_chunks()) for name in _LISTS]
        numbers = [table[name].to_pylist() for name in _NUMBERS]
        return [
            Stored(FormulaIds(*formula), Context(context, centre), range(start, stop))
            for *formula, context, centre, start, stop in zip(*lists, *numbers, strict=True)
        ]


def _arrays(column: pa.ListArray) -> list[np.ndarray]:
    values, offsets = column.values.to_numpy(), column.offsets.to_pylist()
    return [values[start:stop] for start, stop in pairwise(offsets)]
