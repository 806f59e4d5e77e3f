import numpy as np

from mathmill.model.scratch import learn_word_pieces
from mathmill.model.vocabulary import Vocabulary
from mathmill.training.examples import ExampleStore, write_examples
from mathmill.training.subjects import write_subjects

TRAIN = ["star galaxy", "star galaxy halo", "prime field", "prime field ring", "loss model"]
WORDS = Vocabulary(learn_word_pieces(lambda: TRAIN * 9, 300))


def subjects(folder, *splits):
    """Each paper has two formulas, which share its text."""
    empty = {"tokens": [], "nodes": [], "parents": [], "token_nodes": []}
    paths = [folder / str(number) for number in range(len(splits))]
    for path, texts in zip(paths, splits, strict=True):
        rows = (empty | {"paper": text, "context": text} for text in texts for _ in range(2))
        write_examples(rows, WORDS, path)
    tables = [path.with_suffix(".npy") for path in paths]
    write_subjects(list(map(ExampleStore, paths)), WORDS.size, tables)
    return list(map(np.load, tables))


def test_a_held_out_paper_lies_nearest_to_papers_with_its_words_and_moves_none(tmp_path):
    train, held_out = subjects(tmp_path, TRAIN, ["ring field", "halo"])
    assert train["start"].tolist() == [0, 2, 4, 6, 8]
    assert (held_out["subject"] @ train["subject"].T).argmax(1).tolist() == [3, 1]
    np.testing.assert_allclose(np.linalg.norm(held_out["subject"], axis=1), 1, rtol=1e-5)
    assert np.array_equal(subjects(tmp_path, TRAIN, ["model"])[0], train)


def test_with_one_training_paper_every_subject_is_zero(tmp_path):
    tables = subjects(tmp_path, TRAIN[:1], TRAIN[1:])
    assert [(len(it), it["subject"].any()) for it in tables] == [(1, False), (4, False)]
