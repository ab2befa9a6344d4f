"""Markdown in which a value stays text."""

import re
from collections.abc import Sequence
from urllib.parse import quote

# Besides the markup itself: entities, and the bare addresses that GFM would turn into links.
_MARKUP = re.compile(r"(?i)[\\`*_\]<>|~@]|&(?=#?\w+;)|:(?=//)|(?<=www)\.")
# A backslash would not stop the server from reading "[source:…]" as a citation, even one that is
# spread over several values. As entities, the brackets that open a marker only show.
_OPENERS = {ord(bracket): f"&#{ord(bracket)};" for bracket in "[【\ue200"}
_BLOCK_START = re.compile(r"^(\d*)((?<!\d)[#+=:-]|(?<=\d)[.)](?= |$))")
# A colon, with its backslash if it has one; an escaped backslash is matched only to be kept.
_COLON = re.compile(r"(\\\\)|\\?:")
_WEB_ADDRESS = re.compile(r"(?i)https?://[^/\\\s]\S*|(?!//)[^:\\\s]+")


def escape(text: str) -> str:
    """The text on one line, with nothing in it that Markdown would act on."""
    line = " ".join(text.encode(errors="replace").decode().split())
    return _BLOCK_START.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", line)).translate(_OPENERS)


def link(text: str, url: object) -> str:
    """Escaped text as a link, if `url` is a web address or a path."""
    if not isinstance(url, str) or not url.isprintable() or not _WEB_ADDRESS.fullmatch(url):
        return text
    # A reader decodes entities in an address, which could smuggle in a scheme.
    address = re.sub(r"&(?=#|\w+;)", "%26", quote(url, safe="/:?#@&=+$,;%"))
    # The link's own bracket must not open a marker either.
    return f"[{_COLON.sub(lambda match: match[1] or '&#58;', text)}]({address})"


def table(header: Sequence[str], rows: Sequence[Sequence[str]], numeric: Sequence[bool]) -> str:
    rule = ["---:" if right else "---" for right in numeric]
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))


def bullets(lines: Sequence[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)
