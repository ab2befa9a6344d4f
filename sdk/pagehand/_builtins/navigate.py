"""The built-in tool `navigate`."""

import re
from typing import Any

from .._contract.addresses import bare_address
from .._contract.errors import ToolError
from .._contract.outcome import returned
from .._contract.rules import MAX_RESULT_CHARS
from .._contract.word_forms import forms, words
from .._runtime.page import Page
from .._signature.call import Call
from .home import home

MAX_SUGGESTIONS = 8
MAX_NAME_CHARS = 40
_ADDRESS = re.compile(r"[/\\:?#]|\.\w|^\.")
# Matches a URL that has no user name, and whose path does not start with "//", which a router would
# take for another host.
_PLAIN_PAGE = re.compile(r"https?://[^/@]+(/(?!/).*)")
_FILLERS = ("the", "a", "my", "your", "our", "us", "page", "section")
_FILES = (
    ("base[href]", "href"),
    ("script[type=py][src]", "src"),
    ("script[type=module][src]", "src"),
    ("script[src*='pagehand.js']", "src"),
    ("link[rel=stylesheet]", "href"),
)

DECLARATION = {
    "description": (
        "Open another page of this site in the visitor's browser, when they ask to be taken "
        "there. The visitor is asked first, and the conversation goes on in the new page."
    ),
    "parameters": {
        "type": "object",
        "properties": {
            "path": {
                "type": "string",
                "maxLength": 2000,
                "description": (
                    "The page to open: a path or URL on this site that you have seen, such as "
                    "/cart, or else the name of a link on the current page, such as Contact."
                ),
            }
        },
        "required": ["path"],
        "additionalProperties": False,
    },
    "label": "Opening the page",
    "confirm": "Go to {path}?",
    "examples": [
        "Take me to the checkout",
        "Go to the home page",
        "Open the contact page",
        "Bring me to my account page",
        "Navigate to /pricing",
    ],
}


async def navigate(page: Page, arguments: dict[str, Any], call: Call) -> dict[str, str]:
    url, path = destination(page, arguments)
    bare = bare_address(path)
    # A query that the model wrote is no secret from it. One from a link or from this page may be.
    is_models_own = arguments["path"].strip().endswith(path.removeprefix(bare))
    result = {"opened": path if is_models_own else bare}
    # The result is set in advance, because a router may load a new page and never return.
    page.presume(call.id, returned(result).text(MAX_RESULT_CHARS))
    await page.go(url, path)
    return result


def destination(page: Page, arguments: dict[str, Any]) -> tuple[str, str]:
    """Returns the URL and the path to open. Raises ToolError unless they are on this site."""
    target = arguments["path"].strip()
    if not _ADDRESS.search(target):
        target = _linked(page, target)
    elif target == "/" and all(path != "/" for _, path in _links(page)):
        # A model writes "/" for the home page, even if the site lives in a folder.
        target = _home(page)
    if not (place := _place(page, target)):
        raise ToolError(f'Only pages of this site can be opened, and "{target}" is not one.')
    return place


def _links(page: Page) -> list[tuple[str, str]]:
    """Returns the text and the path of each link to a page of this site."""
    return [(text, place[1]) for text, href in page.links() if (place := _place(page, href))]


def _home(page: Page) -> str:
    def paths(*sources: tuple[str, str]) -> list[str]:
        given = filter(None, (page.attribute(*source) for source in sources))
        return [place[1] for address in given if (place := _place(page, address))]

    current = (_place(page, page.url) or ("", "/"))[1]
    linked = [path for _, path in _links(page)]
    return home(current, paths(("[rel~=home i][href]", "href")), linked, paths(*_FILES))


def _place(page: Page, target: str) -> tuple[str, str] | None:
    """Returns the URL and the path that `target` resolves to, or None if it is not on this site."""
    try:
        url, same_origin = page.resolve(target)
    except ValueError:
        return None
    plain = _PLAIN_PAGE.fullmatch(url)
    return (url, plain[1]) if same_origin and plain else None


def _linked(page: Page, name: str) -> str:
    """Returns the path of the link that has this name.

    The visitor has approved the name, not the address, so only a whole name counts: "cart" must
    never open "Empty cart".
    """
    wanted = _naming(name)
    if not wanted:
        raise ToolError("Say which page to open: its path, or the name of a link to it.")
    links = _links(page)
    by_text = [path for text, path in links if _same(wanted, _naming(text))]
    by_path = [path for _, path in links if _same(wanted, _naming(_last_part(path)))]
    if paths := list(dict.fromkeys(by_text or by_path)):
        # If several links have that text, one whose address also has the name is preferred.
        paths = [path for path in paths if path in by_path] or paths
        choices = list(dict.fromkeys(map(bare_address, paths)))
        if len(choices) > 1:
            raise ToolError(f"Which page: {' or '.join(choices[:MAX_SUGGESTIONS])}?")
        if len(paths) > 1:
            raise ToolError(f'Several links are called "{name}". Ask the visitor to click one.')
        return paths[0]
    if _same(wanted, _naming("home")) or _same(wanted, _naming("homepage")):
        return _home(page)
    # A link in a closed menu can be opened by its name, but the model is told no hidden text.
    visible = (text for text, href in page.visible_links() if _place(page, href))
    texts = dict.fromkeys(text for text in visible if 0 < len(text) <= MAX_NAME_CHARS)
    near = sorted(texts, key=lambda text: not any(a & b for a in wanted for b in _naming(text)))
    hint = f"Its links include: {', '.join(near[:MAX_SUGGESTIONS])}." if near else "Give a path."
    raise ToolError(f'This page has no link called "{name}". {hint}')


def _naming(text: str) -> list[set[str]]:
    said = [word for word in words(text.replace("-", " ")) if word not in _FILLERS]
    return [forms(word) for word in said]


def _same(wanted: list[set[str]], name: list[set[str]]) -> bool:
    # A link's text may end in a count, as in "Cart 2".
    if len(name) == len(wanted) + 1 and all(form.isdigit() for form in name[-1]):
        name = name[:-1]
    return len(wanted) == len(name) and all(a & b for a, b in zip(wanted, name, strict=True))


def _last_part(path: str) -> str:
    """Returns the last part of a path, without its extension.

    An address with a query gives "", because it may be an action, such as /cart?remove=1.
    """
    if "?" in path:
        return ""
    return path.partition("#")[0].rstrip("/").rpartition("/")[2].partition(".")[0]
