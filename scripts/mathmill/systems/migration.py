"""Today's description of a system that was stored in version 1, when each task had its own."""

from pathlib import Path
from typing import Any

from mathmill.errors import InputError
from mathmill.files.jsonfiles import read_json

# A classifier did not record how it was trained. These stand in, and only `fit` would read them.
_TUNING = dict.fromkeys(["steps", "batch_size", "learning_rate", "validate_every", "patience"], 1)
_RECURRENT = {"settings": _TUNING | {"max_length": 16, "width": 1}}
_ENCODER = {"settings": _TUNING | {"max_length": 16, "formula_length": 16, "boost": 1}}
_KINDS: dict[str, tuple[str, dict[str, Any]]] = {
    "tfidf": ("topics.tfidf:TfIdf", {}),
    "fasttext": ("topics.fasttext:FastText", {}),
    "textrnn": ("topics.recurrent:TextRnn", _RECURRENT),
    "textrnn_attention": ("topics.recurrent:TextRnnAttention", _RECURRENT),
    "textrcnn": ("topics.recurrent:TextRcnn", _RECURRENT),
    "encoder": ("topics.encoder:FineTuned", _ENCODER),
    "combined": ("topics.combined:Combined", {}),
    "random": ("headlines.simple:Random", {}),
    "lead": ("headlines.simple:Lead", {}),
    "tail": ("headlines.simple:Tail", {}),
    "textrank": ("headlines.textrank:TextRank", {}),
    "selector": ("headlines.selection.selector:Selector", {}),
    "seq2seq": ("headlines.neural.recurrent:Seq2Seq", {}),
    "pointer_generator": ("headlines.neural.recurrent:PointerGenerator", {}),
    "transformer": ("headlines.neural.transformer:FromScratch", {}),
    "fused": ("headlines.neural.fused:Fused", {}),
}


def describe_version_1(folder: Path) -> dict[str, Any] | None:
    """`uses` and `params`, or None for a folder of a later version."""
    if (folder / "recommender.json").is_file() and not (folder / "system.json").is_file():
        uses = "mathmill.systems.retrieval.recommender.system:Recommender"
        return {"uses": uses, "params": {"settings": {"uncited_bonus": 0}}}
    marks = [*folder.glob("system.json"), *folder.glob("classifier.json")]
    stored = read_json(marks[0]) if marks else {}
    if stored.get("version") != 1:
        return None
    if stored["kind"] not in _KINDS:
        raise InputError(f"{folder}: this mathmill has no system {stored['kind']!r}")
    uses, params = _KINDS[stored["kind"]]
    return {"uses": f"mathmill.systems.{uses}", "params": stored.get("options", params)}


def classifier_temperature(stored: dict[str, Any]) -> float:
    """Version 1 of classifier.json held its inverse."""
    return float(1 / stored["sharpness"] if stored["version"] == 1 else stored["temperature"])
