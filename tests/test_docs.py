"""Every link of the manual leads somewhere, and its contents list every page."""

import re
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).resolve().parents[1]
MANUAL = sorted(ROOT.glob("docs/*.md"))


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def links(page):
    inline = (child for token in tokens(page) for child in token.children or ())
    targets = (token.attrGet("href") or token.attrGet("src") for token in inline)
    return [target for target in targets if target and "://" not in target]


def anchors(page):
    """As GitHub makes them from the headings."""
    found = tokens(page)
    headings = (found[at + 1].content for at, it in enumerate(found) if it.type == "heading_open")
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize(
    "page", [*sorted(ROOT.glob("*.md")), *MANUAL], ids=lambda page: str(page.relative_to(ROOT))
)
def test_every_link_leads_somewhere(page):
    assert [link for link in links(page) if not leads_somewhere(page, link)] == []


def test_the_contents_list_every_page():
    listed = {"README.md", *links(ROOT / "docs/README.md")}
    assert {page.name for page in MANUAL} - listed == set()
