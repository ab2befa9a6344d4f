"""`pagehand search`: shows the articles that the assistant would find for a question."""

import json
import sys
import textwrap
from pathlib import Path

from ..articles.ingest.folder import load_library
from ..articles.search.embedder import Embedder
from ..articles.search.library import Hit


def run_search(folder: Path, question: str | None, as_json: bool) -> None:
    """Prints the best articles for a question.

    With no question, it answers each line of stdin as soon as it arrives, even a blank one.
    """
    library = load_library(folder, Embedder.load())
    if question is None and sys.stdin.isatty():
        print("Type a question on each line. Ctrl-D ends.", file=sys.stderr)
    for line in sys.stdin if question is None else [question]:
        asked = line.removeprefix("\ufeff").strip()
        hits = library.search(asked)
        if as_json:
            found = [hit.article for hit in hits]
            output = json.dumps([{"id": a.id, "title": a.title, "url": a.url} for a in found])
        else:
            heading = f"{asked}\n\n" if question is None else ""
            output = heading + ("\n".join(map(_describe, hits)) or "No articles found.\n")
        encoding = sys.stdout.encoding or "utf-8"
        print(output.encode(encoding, "replace").decode(encoding), flush=True)


def _describe(hit: Hit) -> str:
    article = hit.article
    lines = [
        f"{hit.score:5.2f}  {article.title}",
        "  ".join(filter(None, [article.id, article.url])),
        *textwrap.wrap(" ".join(hit.passage.split()), 72, max_lines=3, placeholder=" ..."),
    ]
    # An article's control characters would be commands to the terminal.
    return "\n       ".join("".join(filter(str.isprintable, line)) for line in lines) + "\n"
