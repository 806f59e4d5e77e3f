"""What a reader calls each system, dataset and measure. Any other name stands for itself."""

import re
from collections.abc import Iterable

from mathmill.report.estimates import Protocol

_SYSTEMS = {
    "random": "Random",
    "popularity": "Popularity",
    "neighbours": "Neighbours",
    "constant": "Constant",
    "longest-formula": "Longest formula",
    "untrained": "Untrained MathBERT",
    "lead": "First sentence",
    "tail": "Last sentence",
    "textrank": "TextRank",
    "bm25": "BM25",
    "tfidf": "TF-IDF",
    "pvdbow": "PV-DBOW",
    "fasttext": "fastText",
    "textrnn": "TextRNN",
    "textrnn-attention": "TextRNN, attention",
    "textrcnn": "TextRCNN",
    "seq2seq": "Seq2Seq",
    "pointer-generator": "Pointer-generator",
    "transformer": "Transformer",
    "tangent-s": "Tangent-S",
    "tangent-cft": "Tangent-CFT",
    "approach0": "Approach0",
    "published-fused": "Published runs, fused",
    "mathapp": "MathAPP",
    "structure": "Structure search",
    "minilm": "MiniLM",
    "bert": "BERT",
    "scibert": "SciBERT",
    "mathbert": "MathBERT",
    "mathbert-no-opt": "MathBERT, no tree",
    "mathbert-no-context": "MathBERT, no context",
    "mathbert-formula-only": "MathBERT, formula only",
    "bert-fused": "BERT-fused",
    "mathbert-fused": "MathBERT-fused",
    "mathmill": "mathmill",
    "mathmill-no-model": "mathmill, no model",
    "start": "Starting model",  # of pre-training, or of the retriever
    "retriever": "Retriever",
    "chance": "Chance",
}
_DATASETS = {
    "ntcir12": "NTCIR-12",
    "topicmath": "arXiv topics",
    "questions": "Headlines",
    "proofwiki": "ProofWiki",
    "star": "STAR",
    "nlps": "NL-PS",
    "naturalproofs": "NaturalProofs",
}
_MEASURES = {
    "bpref partial": "bpref, partial",
    "bpref full": "bpref, full",
    "bpref harmonic mean": "bpref, harmonic mean",
    "harmonic mean": "H-mean",
    "precision": "Precision",
    "recall": "Recall",
    "f1": "Macro F1",
    "recall@10": "R@10",
    "recall@100": "R@100",
}
_BUILT_IN = _SYSTEMS | _DATASETS | _MEASURES
_VARIANT = re.compile(
    r"(.+?)-(pairwise|(?<=mathmill-)fused|contrastive|(?:expressions|symbols|characters).*)"
)
_RERANKED = re.compile(r"re-ranked top (\d+) of (.+)")
# The only setting of their datasets, or the plain one.
_UNSAID = ("all questions", "all candidates", "all documents")
_SPLITS = {"concrete": "", "random-test": "split by formula"}


class Names(dict[str, str]):
    """The user's own display names, over ours."""

    def __missing__(self, key: str) -> str:
        if key not in _BUILT_IN and (found := _VARIANT.fullmatch(key)):
            return f"{self[found[1]]}, {found[2].replace('-', ' ')}"
        if found := _RERANKED.fullmatch(key):
            return f"{self[found[2]]}'s top {found[1]}, re-ranked"
        return _BUILT_IN.get(key, key)

    def heading(self, key: str) -> str:
        """As a column's heading, where our own words start with a capital."""
        name = self[key]
        is_ours = key not in self and re.fullmatch("[a-z][a-z ,-]+", name) and name != "mathmill"
        return name.capitalize() if is_ours and not key.startswith("bpref") else name

    def protocol(self, it: Protocol) -> str:
        """Such as `STAR (dev)` or `NTCIR-12, re-ranking`."""
        split = _SPLITS.get(it.split, it.split)
        setting = "" if it.setting in _UNSAID else f", {self[it.setting]}"
        return self[it.dataset] + (f" ({split})" if split else "") + setting


def listed(words: Iterable[str], last: str = "and") -> str:
    *first, final = dict.fromkeys(words)
    return f"{', '.join(first)} {last} {final}" if first else final


def sentence(title: str) -> str:
    return title if title.endswith((".", "?", "!")) else f"{title}."
