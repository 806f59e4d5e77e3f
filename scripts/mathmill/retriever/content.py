"""Telling that two texts are copies, though spacing, markup or a sentence may differ."""

import html
import re
import unicodedata
from collections.abc import Iterable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from xxhash import xxh3_64_intdigest

from mathmill.formula.tables.lookup import MEANINGS
from mathmill.formula.tables.macros import MACROS

# Markup that holds no content, phrases that a template or a sign may stand for, articles, and the
# endings of plurals.
_NOT_COMPARED = re.compile(
    r"\\[a-z]+\s*@(?:\s*[a-z])+"  # an internal command that a converter left behind
    r"|\\(?:begin|end|label|ref)\{[^{}]*\}|\\(?:emph|item|par)(?![a-zA-Z])"
    r"|\{\{(?:(?:begin|end)-\w+|eqn|axiom|[A-Z][A-Za-z-]{3,})(?=\s*(?:\||\}\}|$))"  # a template
    r"|\|\s*(?:book|prop|qual)\s*=[^|]*|\|\s*[a-z]{1,4}\s*="  # and its parameters
    r"|(?i:\\?\biff\b|\bif and only if\b|\bthe\b|['\u2019]s\b)|[\u0300-\u036f]"
)
_PLURAL = re.compile(r"(?<=[a-z]{3})s\b")
_COMMAND = re.compile(r"\\[a-zA-Z]+")
_WORD = re.compile(r"[^\W_]+")
_WINDOW = 10  # characters in a shingle
_SAMPLED = 2  # one shingle in this many is kept, chosen by its content
_FEWEST = 10  # shingles that a text needs before a part of it counts as a copy
_SHARE = 0.6  # of the shorter text's shingles
_POWERS = np.cumprod(np.full(_WINDOW, 0x9E3779B97F4A7C15, np.uint64))


def _spellings() -> dict[str, str]:
    """One spelling for all commands of one meaning, and none for brackets and layout."""
    meanings = {
        spelling: unicodedata.normalize("NFKD", symbol.label).lower()
        for spelling, symbol in MEANINGS.items()
        if spelling.isascii() and "!" in symbol.label
    }
    chosen = {meanings[it]: it for it in sorted(meanings, key=len, reverse=True)}
    # A function keeps its name, which \operatorname may spell out.
    chosen |= {label: label[2:] for label in chosen if label.startswith("f!")}
    return dict.fromkeys([*MEANINGS, *MACROS], "") | {it: chosen[meanings[it]] for it in meanings}


_SPELLINGS = _spellings()


def words(text: str) -> list[str]:
    plain = _NOT_COMPARED.sub("", unicodedata.normalize("NFKD", html.unescape(text)))
    respelt = _COMMAND.sub(lambda found: f" {_SPELLINGS.get(found[0], found[0])} ", plain)
    return _WORD.findall(_PLURAL.sub("", respelt.lower()))


def number(text: str) -> int:
    return xxh3_64_intdigest(text.encode(errors="replace")) >> 1


def _shingles(letters: str) -> np.ndarray:
    if len(letters) < _WINDOW:
        return np.empty(0, np.uint64)
    codes = np.frombuffer(letters.encode("utf-32-le"), np.uint32).astype(np.uint64)
    hashes = sliding_window_view(codes, _WINDOW) @ _POWERS
    return np.unique(hashes[(hashes >> np.uint64(40)) % np.uint64(_SAMPLED) == 0])


class Copies:
    """`text in copies` if it equals one of the texts, or most of either lies within the other."""

    def __init__(self, texts: Iterable[str]) -> None:
        distinct = dict.fromkeys("".join(words(text)) for text in texts)
        self._whole = set(map(number, filter(None, distinct)))
        each = [found for found in map(_shingles, distinct) if len(found) >= _FEWEST]
        self._sizes = np.array(list(map(len, each)), np.intp)
        shingles = np.concatenate([np.empty(0, np.uint64), *each])
        order = np.argsort(shingles)
        self._shingles = shingles[order]
        self._owners = np.repeat(np.arange(len(each)), self._sizes)[order]

    def __contains__(self, text: str) -> bool:
        letters = "".join(words(text))
        return number(letters) in self._whole or self._shares_most(_shingles(letters))

    def holds_phrase(self, text: str) -> bool:
        """Whether two or more words in a row of `text` are one of the texts."""
        own = words(text)
        spans = ((a, b) for a in range(len(own)) for b in range(a + 2, len(own) + 1))
        return any(number("".join(own[a:b])) in self._whole for a, b in spans)

    def _shares_most(self, shingles: np.ndarray) -> bool:
        if len(shingles) < _FEWEST:
            return False
        starts = np.searchsorted(self._shingles, shingles, "left")
        ends = np.searchsorted(self._shingles, shingles, "right")
        found = np.concatenate([self._owners[a:b] for a, b in zip(starts, ends, strict=True)])
        owners, shared = np.unique(found, return_counts=True)
        return bool((shared >= _SHARE * np.minimum(self._sizes[owners], len(shingles))).any())
