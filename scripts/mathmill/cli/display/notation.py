r"""ProofWiki's own macros, written out: `\map f x` as `f(x)`, and `\size x` as `|x|`."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from mathmill.formula.tables.lookup import MEANINGS
from mathmill.formula.tables.macros import MACROS

# The parser's table also has LaTeX's own commands, and some that mean other things on the site.
_OF_THE_SITE = r"""\map \paren \tuple \struct \ideal \sqbrk \set \sequence \family \gen \polar
    \innerprod \floor \ceiling \fractpart \closedint \openint \hointr \hointl \eqclass \index
    \powerset \relcomp \expect \condprob \laptrans \invlaptrans \intlimits \bigintlimits \valueat
    \bigvalueat \leftparen \rightparen \size \bigsize \cmod \card \order \norm \degrees"""
_TEMPLATES = {name: it for name in _OF_THE_SITE.split() for it in MACROS[name].items()}
# One character stays one argument, as in `\overline \R`, where `\mathbb R` would not.
_LETTER = re.compile(r"\\(?:([A-Z])\1|[CNOQRZ]|bs[a-z]+|r?d)")
_SPELLINGS = {
    **{name: symbol.label[2:] for name, symbol in MEANINGS.items() if _LETTER.fullmatch(name)},
    **dict.fromkeys([r"\lvert", r"\rvert", r"\vert"], "|"),
    **dict.fromkeys([r"\lVert", r"\rVert", r"\Vert"], r"\|"),
    r"\divides": r"\mid",
    r"\@arguments": "(",
    r"\@null": "",
}
_UNSEEN = re.compile(
    r"(?<!\\)\\(?:(?:ds|displaystyle)(?![a-zA-Z]) *|mathop +(?=[\\=<>])|(?:left|right) *\.)"
)
_SIZES = (r"\left", r"\middle", r"\right")
_TOKEN = re.compile(r"(\\[a-zA-Z]+|\\.|.)( *)", re.DOTALL)
_COMMAND_AT_END = re.compile(r"\\[a-zA-Z]+$")
_LONGEST_COMMAND = 32
_INFIX = re.compile(r"\\(?:over|atop|choose|brace|brack)(?![a-zA-Z])")
_NO_ARGUMENT = ("{", "}", "$", "\n")


@dataclass(frozen=True)
class _Item:
    """What TeX would take as one argument, and the space after it."""

    text: str
    space: str = ""
    braced: bool = False
    expanded: bool = False

    def __str__(self) -> str:
        return (f"{{{self.text}}}" if self.braced else self.text) + self.space


def written_out(text: str) -> str:
    """It reads from the right, so a macro's arguments are ready when it is met, however deep."""
    following: list[_Item] = []  # the nearest is last
    closers: list[int] = []
    for token, space in reversed(_TOKEN.findall(_UNSEEN.sub("", text))):
        if token == "{" and closers:
            closer, *inside = following[(start := closers.pop()) :]
            content = _joined(map(str, reversed(inside))).rstrip(" ")
            padding = " " if content.endswith("\\") and not content.endswith("\\\\") else ""
            following[start:] = [_Item(content + padding, closer.space, braced=True)]
        elif token == "}":
            closers.append(len(following))
            following.append(_Item(token, space))
        else:
            _read(token, space, following)
    return _joined(map(str, reversed(following)))


def _read(token: str, space: str, following: list[_Item]) -> None:
    if token in _SIZES:
        if token == r"\left" and len(following) > 2:
            _unbrace(following)
    elif not (token in _TEMPLATES and _expand(token, space, following)):
        if token in "^_" and following and (script := following[-1]).expanded:
            following[-1] = _Item(script.text, script.space, braced=True)
        following.append(_Item(_SPELLINGS.get(token, token), space))


def _unbrace(following: list[_Item]) -> None:
    r"""The site once put braces within all brackets, as in `\left({x}\right)`."""
    after, group = following[-3].text, following[-2]
    closes = after in (")", "]", "|", r"\}", r"\|") or after.startswith(r"\r")
    if group.braced and closes and not _INFIX.search(group.text):
        following[-2] = _Item(group.text)


def _expand(name: str, space: str, following: list[_Item]) -> bool:
    """Put a macro's meaning in place of its arguments, if it has them all."""
    (_, arity), template = _TEMPLATES[name]
    arguments = following[: -arity - 1 : -1] if arity else []
    if len(arguments) < arity or any(it.text in _NO_ARGUMENT for it in arguments):
        return False
    words = {",": ", ", ":": " : ", "|": r" \mid "} | {
        f"#{n}": f"{{{it.text}}}" if _INFIX.search(it.text) else it.text
        for n, it in enumerate(arguments, 1)
    }
    text = _joined(words.get(word, _SPELLINGS.get(word, word)) for word in template)
    following[len(following) - arity :] = [
        _Item(text, arguments[-1].space if arity else space, expanded=True)
    ]
    return True


def _joined(parts: Iterable[str]) -> str:
    """A command must not run into a letter."""
    kept = [""]
    for part in filter(None, parts):
        apart = part[0].isalpha() and _COMMAND_AT_END.search(kept[-1][-_LONGEST_COMMAND:])
        kept.append(f" {part}" if apart else part)
    return "".join(kept)
