"""Keeps apart the numbers that only their looks keep apart on a page, such as $19 and its cents."""

import re

from bs4.element import NavigableString, Tag

_PLAIN = "0123456789+-−=()"
_SCRIPTS = {
    "sup": ("^", str.maketrans(_PLAIN, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾")),
    "sub": ("_", str.maketrans(_PLAIN, "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎")),
}
# These mean the same on the line: signs, an ordinal's ending, cents after their point, and "[1]".
_SAME_ON_THE_LINE = re.compile(r"\W*|st|nd|rd|th|er|re|e|TM|[.,]\d\d|\[.*\]")
_STYLED_AS = {
    "sup": re.compile(r"vertical-align\s*:\s*super", re.IGNORECASE),
    "sub": re.compile(r"vertical-align\s*:\s*sub", re.IGNORECASE),
    "del": re.compile(r"text-decoration[^;]*line-through", re.IGNORECASE),
}
_EMPHASIS = {"b", "strong", "i", "em", "u", "mark"}
_CODE = {"pre", "code", "kbd", "samp"}


def keep_figures(content: Tag) -> None:
    """Rewrites the HTML, in place, so that its text alone has the numbers that a reader sees."""
    for element in content.select("span[style], strike"):
        style = str(element.get("style", ""))
        names = (name for name, pattern in _STYLED_AS.items() if pattern.search(style))
        element.name = "del" if element.name == "strike" else next(names, "span")
    # The innermost comes first, since an exponent can have an exponent.
    for element in reversed(content.select("sup, sub")):
        element.string = _on_the_line(element.get_text(), *_SCRIPTS[element.name])
        element.name = "span"
    before = None
    for text in [node for node in content.descendants if type(node) is NavigableString and node]:
        if before and before[-1].isdecimal() and text[0].isdecimal() and _apart(before, text):
            text.insert_before(" ")
        before = text


def _on_the_line(text: str, sign: str, characters: dict[int, int]) -> str:
    """Returns raised or lowered text in Unicode's own characters, or else after `sign`."""
    words = text.strip()
    if _SAME_ON_THE_LINE.fullmatch(words):
        return text
    if all(ord(character) in characters for character in words):
        return text.translate(characters)
    return text.replace(words, f"{sign}({words})")


def _apart(first: NavigableString, second: NavigableString) -> bool:
    """Returns whether two neighbouring texts look different, or have a picture between them."""
    if any(tag.name in _CODE for tag in second.parents):
        return False
    between = first.next_element
    return _look(first) != _look(second) or (isinstance(between, Tag) and between.name == "img")


def _look(text: NavigableString) -> list[object]:
    # Word processors cut a number into spans that look alike, so a span counts only by its styles.
    looks = (
        (tag.get("class"), tag.get("style")) if tag.name == "span" else id(tag)
        for tag in text.parents
        if tag.name not in _EMPHASIS
    )
    return [look for look in looks if look != (None, None)]
