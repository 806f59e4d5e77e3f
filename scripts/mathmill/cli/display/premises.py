"""A premise's name, its statement without markup, and its page if it has one."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Self
from urllib.parse import quote

from mathmill.benchmarks.premises.dataset import STATEMENTS, STORED, Statement
from mathmill.cli.display.notation import written_out
from mathmill.files.statistics import Statistics
from mathmill.proofwiki.markup.expansion import TooComplexError, expand_page
from mathmill.proofwiki.markup.maths import without_stand_ins
from mathmill.proofwiki.markup.plaintext import render
from mathmill.proofwiki.wiki import DEFINITION, Titles, Wiki

_SITE = "https://proofwiki.org/wiki/"
_OPENING = 55  # characters, and then to the end of a word or formula
# STAR lost the last braces of a statement that ends with a template.
_CUT_TEMPLATE = re.compile(r"\{\{[^{}]*\Z")
# It also lacks the pages that a statement includes.
_OTHER_PAGE = re.compile(r"\{\{:?((?:Definition|Axiom):[^{}|]+)\}\}")
# A bare heading, and the site's upkeep notes where they were pasted as text.
_NOT_STATED = re.compile(
    r"(?:Theorem|Definition)$|New contributors: "
    r"|This (?:article|page) (?:is not under active|is a landmark|has been identified as a)"
)
_WORD = re.compile(r"(?:\$[^$]*\$|\S)+")


@dataclass(frozen=True)
class Shown:
    name: str
    clean_text: str
    url: str | None


@dataclass(frozen=True)
class Display:
    has_pages: bool  # whether the titles are those of ProofWiki's pages

    @classmethod
    def of(cls, recommender: Path) -> Self:
        """A run says where a dataset is from. For a copy of its folder, the titles must tell."""
        dataset = recommender.absolute().parent  # not resolved: it is a link into the store
        if (dataset / "entries.parquet").is_file():  # only a LaTeX project has them here
            return cls(False)
        if dataset.parts[-2:] == ("premises", "proofwiki"):
            return cls(True)
        # The site's titles are phrases, where labels are seldom so, and some have its namespace.
        titles = [row["title"] for row in STATEMENTS.rows(recommender / STORED, ["title"])]
        phrases = 2 * sum(" " in title for title in titles) > len(titles)
        return cls(phrases and any(title.startswith(f"{DEFINITION}:") for title in titles))

    def show(self, premise: Statement) -> Shown:
        """Every source without titles is a copy of ProofWiki. An author's LaTeX is left alone."""
        if premise.title and not self.has_pages:
            return Shown(premise.title, premise.text.strip(), None)
        text = written_out(_plain(premise.text, premise.title or "This statement"))
        if not premise.title:
            return Shown(_opening(text) or f"statement {premise.id}", text, None)
        return Shown(premise.title, text, _SITE + quote(premise.title.replace(" ", "_"), "/:"))


def _plain(wikitext: str, title: str) -> str:
    source = _CUT_TEMPLATE.sub(r"\g<0>}}", without_stand_ins(wikitext).rstrip())
    wiki = Wiki(Titles(), {title: _OTHER_PAGE.sub(r"(See \1.)", source)})
    try:
        text = render(expand_page(wiki, title, Statistics())).text
    except TooComplexError:
        return wikitext.strip()
    return "\n".join(line for line in text.split("\n") if not _NOT_STATED.match(line))


def _opening(text: str) -> str:
    whole = " ".join(text.split())
    end = next((it.end() for it in _WORD.finditer(whole) if it.end() >= _OPENING), len(whole))
    end = min(end, 2 * _OPENING)
    return whole if end == len(whole) else f"{whole[:end]} ..."
