"""Serves a page for each article, so that a source with no address of its own can be linked."""

import base64
import functools
import hashlib
import re
from collections.abc import Mapping
from html import escape
from urllib.parse import urlsplit

from markdown_it import MarkdownIt
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import BaseRoute, Route

from ..articles.search.library import Article, Library
from ..core.config import Site
from ..markdown.dialect import unspaced_emphasis
from ..markdown.parsing import parse
from ..service.identity import HEADER, Identities

_STYLE = """
:root { color-scheme: light dark; --text: #1f2328; --paper: #fff; --shade: #f3f4f6;
  --line: #d5d9de; --link: #0b57d0 }
@media (prefers-color-scheme: dark) {
  :root { --text: #e6e8eb; --paper: #16181c; --shade: #23262c; --line: #3b4048; --link: #8ab4f8 }
}
body { margin: 0; background: var(--paper); color: var(--text);
  font: 1.0625rem/1.6 system-ui, sans-serif; overflow-wrap: break-word }
main { max-width: 42rem; margin: 0 auto; padding: clamp(1.5rem, 6vw, 4rem) 1.25rem 4rem }
h1, h2, h3, h4 { line-height: 1.25; margin: 1.8em 0 .5em }
h1 { margin-top: 0; font-size: clamp(1.6rem, 5vw, 2.1rem) }
h2 { font-size: 1.3rem }
h3, h4 { font-size: 1.1rem }
a { color: var(--link) }
nav { margin-bottom: 1.5em }
:target { scroll-margin-top: 1em }
li { margin: .25em 0 }
code { font: .9em ui-monospace, monospace; background: var(--shade); padding: .1em .3em;
  border-radius: 4px }
pre { background: var(--shade); padding: 1em; border-radius: 8px; white-space: pre-wrap }
pre code { padding: 0 }
blockquote { margin: 1em 0; padding-inline-start: 1em; border-inline-start: 3px solid var(--line) }
table { display: block; overflow-x: auto; border-collapse: collapse; font-size: .95em }
th, td { padding: .45em 1.2em .45em 0; border-bottom: 1px solid var(--line); text-align: start }
hr { border: 0; border-top: 1px solid var(--line); margin: 2em 0 }
"""
_STYLE_HASH = base64.b64encode(hashlib.sha256(_STYLE.encode()).digest()).decode()
_POLICY = (
    f"default-src 'none'; style-src 'sha256-{_STYLE_HASH}'; base-uri 'none'; form-action 'none'"
)
_HEADERS = {
    "Content-Security-Policy": f"{_POLICY}; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "private, no-cache",
}
# The cache has a limit, since each edit of an article makes another page.
_CACHED_PAGES = 1000
_ABSOLUTE = re.compile("https?://|mailto:|tel:", re.IGNORECASE)
_MISSING = Article("", "Article not found", None, "It may have been renamed or removed.")
_LOCKED = Article("", "For signed-in users", None, "Sign in, and open the article from the chat.")


def home_of(site: Site) -> str | None:
    return next((f"{origin}/" for origin in site.origins if "*" not in origin), None)


def article_page(article: Article, home: str | None = None) -> str:
    """Returns an article as an HTML page.

    The page holds its own Content-Security-Policy, since a static host sends none.
    """
    title, name = escape(article.title), escape(urlsplit(home or "").netloc or "the site")
    back = f'<nav><a href="{escape(home)}">← Back to {name}</a></nav>\n' if home else ""
    return f"""<!doctype html>
<html>
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<meta name="robots" content="noindex">
<title>{title}</title>
<style>{_STYLE}</style>
</head>
<body>
<main dir="auto">
{back}<h1>{title}</h1>
{_render(article.text, dict(article.anchors))}</main>
</body>
</html>
"""


def article_routes(
    libraries: Mapping[str, Library], sites: Mapping[str, Site], identities: Identities
) -> list[BaseRoute]:
    """Returns the route of the articles' pages. `libraries` and `sites` are by site key."""
    # Pages are cached, since anybody may ask for one and a long article is slow to render.
    rendered = functools.lru_cache(_CACHED_PAGES)(article_page)

    def page(request: Request) -> Response:
        key, id = request.path_params["site"], request.path_params["id"]
        library, home = libraries.get(key), home_of(sites[key]) if key in sites else None
        signature = request.query_params.get("signature", "")
        # Access is checked first, since a 404 would reveal which articles exist.
        if not identities.may_read(key, id, signature, request.headers.get(HEADER)):
            return HTMLResponse(rendered(_LOCKED, home), 401, _HEADERS)
        article = library.get(id) if library else None
        return HTMLResponse(rendered(article or _MISSING, home), 200 if article else 404, _HEADERS)

    return [Route("/articles/{site}/{id:path}.html", page)]


def _render(markdown: str, anchors: Mapping[int, str]) -> str:
    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    tokens = parse(parser.use(unspaced_emphasis).disable("image"), markdown)
    for block in tokens:
        if block.type == "heading_open" and block.map and block.map[0] in anchors:
            block.attrs["id"] = anchors[block.map[0]]
        # A link to a path on the site leads nowhere from the assistant's origin, so only its text
        # stays.
        dead = False
        for token in block.children or ():
            if token.type == "link_open":
                dead = not _ABSOLUTE.match(str(token.attrs["href"]))
            token.hidden = dead and token.type in ("link_open", "link_close")
    rendered: str = parser.renderer.render(tokens, parser.options, {})
    return rendered
