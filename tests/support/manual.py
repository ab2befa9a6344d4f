"""Reads the manual's pages, so that tests can run their examples."""

import re

from support.shared import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/**/*.md"))]


def blocks(doc, language):
    """The fenced blocks of a page. A relative path starts from docs/."""
    text = (ROOT / "docs" / doc).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def block(doc, language, containing):
    [found] = [text for text in blocks(doc, language) if containing in text]
    return found
