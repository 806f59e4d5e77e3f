"""The checkpoint that pre-training starts from, and its examples."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from random import Random

import torch
from transformers import AutoTokenizer

from mathmill.arxiv.tables import CORPUS
from mathmill.config.pretrain import MathVocabulary, Scratch
from mathmill.errors import InputError
from mathmill.files.atomic import atomic_path
from mathmill.files.parquet import Row
from mathmill.formula import parse
from mathmill.formula.flat import flatten
from mathmill.formula.prose import unnamed
from mathmill.model.folders import open_checkpoint, save_checkpoint
from mathmill.model.growth import grow
from mathmill.model.heads import copy_heads
from mathmill.model.scratch import learn_word_pieces, random_bert
from mathmill.model.vocabulary import Vocabulary
from mathmill.training.entries import choose_entries
from mathmill.training.examples import ExampleStore, write_examples

MOST_TEXTS = 1_000_000


def fetch_checkpoint(checkpoint: Path, seed: int, base: Path) -> None:
    """Copy the checkpoint that pre-training starts from, with any head that it lacks."""
    torch.manual_seed(seed)
    model, tokenizer = open_checkpoint(checkpoint)
    with atomic_path(base) as draft:
        save_checkpoint(draft, model, tokenizer)
        copy_heads(checkpoint, draft)


def initialise_checkpoint(corpus: Path, settings: Scratch, seed: int, base: Path) -> None:
    """Make a BERT with random weights, and word pieces learnt from the training papers."""

    def texts() -> Iterator[str]:
        stride = CORPUS.open(corpus).metadata.num_rows // MOST_TEXTS + 1
        rows = islice(CORPUS.rows(corpus, ["latex", "context"]), 0, None, stride)
        return (f"{row['latex']} {row['context']}" for row in rows)

    torch.manual_seed(seed)
    tokenizer = learn_word_pieces(texts, settings.word_pieces)
    model = random_bert(len(tokenizer), settings.layers, settings.width, settings.heads)
    with atomic_path(base) as draft:
        save_checkpoint(draft, model, tokenizer)


def extend_vocabulary(
    base: Path, corpus: Path, settings: MathVocabulary, seed: int, start: Path
) -> None:
    """Give the starting checkpoint entries for the corpus's LaTeX tokens and node labels."""
    torch.manual_seed(seed)
    tokens, labels = choose_entries(CORPUS.rows(corpus, ["paper", "tokens", "nodes"]), settings)
    model, tokenizer = open_checkpoint(base)
    tokenizer = grow(model, tokenizer, tokens, labels)
    with atomic_path(start) as draft:
        save_checkpoint(draft, model, tokenizer)
        copy_heads(base, draft)


def tokenise_examples(start: Path, corpus: list[Path], examples: list[Path]) -> None:
    """Turn each split of the corpus into ids."""
    words = Vocabulary(AutoTokenizer.from_pretrained(start))
    for split, path in zip(corpus, examples, strict=True):
        if not CORPUS.open(split).metadata.num_rows:
            raise InputError(
                f"No paper fell in the {split.stem} split. Add papers or change corpus.shares."
            )
        write_examples(CORPUS.rows(split), words, path)


def find_subjects(start: Path, examples: list[Path], subjects: list[Path]) -> None:
    """Place each paper among those of the first split, by its words."""
    from mathmill.training.subjects import write_subjects

    words = len(AutoTokenizer.from_pretrained(start))
    write_subjects(list(map(ExampleStore, examples)), words, subjects)


def draw_triples(start: Path, corpus: Path, count: int, seed: int, triples: Path) -> None:
    """For about `count` formulas: a part as a query, a rewritten hit, and a near miss."""
    from mathmill.systems.retrieval.contrastive.training import sample_formulas
    from mathmill.systems.retrieval.contrastive.triples import draw_triple

    def rows() -> Iterator[Row]:
        random = Random(seed)
        for number, latex in enumerate(sample_formulas(corpus, count, seed)):
            triple = draw_triple(latex, random)
            for text in (triple.query, triple.positive, triple.negative or ""):
                tree = flatten(formula := parse(unnamed(text)))
                row = {"paper": number, "context": "", "tokens": formula.tokens}
                yield row | {
                    "nodes": tree.labels,
                    "parents": tree.parents,
                    "token_nodes": tree.token_nodes,
                }

    write_examples(rows(), Vocabulary(AutoTokenizer.from_pretrained(start)), triples)
