"""Finds what makes a valid tool unsafe, or hard for a model to use. The word lists are English."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from ...core.contract import Declaration
from ...models.basic.english import FUNCTION_WORDS, split_name, stem, wordset

_MIN_WORDS = 4
#: Two descriptions are alike if they have at least this share of their words in common.
_ALIKE = 0.6

_READING = wordset("get fetch retrieve return read show view look lookup check")
_SEARCHING = wordset("search find query")
_EMPTY = wordset(
    """tool function helper use used handle manage process perform run call given specific data
    info information detail thing stuff something various s"""
)
_UNFINISHED = re.compile(r"^\W*(todo|tbd|fixme)\b", re.IGNORECASE)
# Chinese, Japanese and Thai put no space between words, so two characters count as one word.
_UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]{1,2}")
# A name's last words say what it holds: `client_secret` is a secret, and `secret_type` is not.
_SECRET = re.compile(
    r"""\b(pass\ ?(word|phrase|code)|passwd|pwd|secret|credentials?|token|jwt|bearer|authorization
    |(api|access|private|secret|signing|encryption)\ ?key|session\ ?(cookie|key)
    |(card|cc|social\ security)\ ?(number|num|no)|(credit|debit)\ ?card|cvv|cvc|ssn|pin|t?otp
    |(security|pin|otp|mfa|2\ ?fa|recovery)\ code|(seed|recovery)\ phrase)
    (\ (\d+|confirm|confirmation|again|value|hash))?$""",
    re.VERBOSE,
)
_PAGING = re.compile(
    r"\b(page|paging|pagination|next|prev|previous|continuation|cursor|sync) token"
)


@dataclass(frozen=True)
class Finding:
    kind: str
    tool: str
    text: str


def review(tools: Sequence[Declaration]) -> list[Finding]:
    checks = {
        "vague-description": _vague,
        "undescribed-parameter": _undescribed,
        "secret-argument": _secrets,
        "unconfirmed-write": _unconfirmed,
    }
    findings = [
        Finding(kind, tool.name, text)
        for tool in tools
        for kind, check in checks.items()
        for text in check(tool)
    ]
    for first, second in combinations(tools, 2):
        if likeness := _likeness(first, second):
            text = (
                f"It is easily confused with {first.name}: {likeness}. "
                "Merge them, or say in one when to use the other."
            )
            findings.append(Finding("similar-tools", second.name, text))
    return findings


def _vague(tool: Declaration) -> Iterator[str]:
    advice = "Say what it does or returns, and when to use it."
    if _UNFINISHED.search(tool.description):
        yield f"The description is a placeholder. {advice}"
    elif len(_words(tool.description)) < _MIN_WORDS:
        yield f"The description has fewer than {_MIN_WORDS} words. {advice}"
    elif _meaning(tool.description) <= _meaning(tool.name) | {"get"}:
        yield f"The description says no more than the name. {advice}"


def _undescribed(tool: Declaration) -> Iterator[str]:
    for name, schema in tool.parameters.get("properties", {}).items():
        if not _described(schema, tool.parameters):
            yield f'"{name}" has no description. Say what it is, and where its value comes from.'


def _described(schema: Any, root: dict[str, Any]) -> bool:
    """Returns whether a parameter has a description.

    It may also come from a `$ref`, from its items or one of its alternatives, or from all of its
    fields.
    """
    if not isinstance(schema, dict):
        return False
    if schema.get("description", "").strip():
        return True
    if reference := re.fullmatch(r"#/(\$defs|definitions)/([^/]+)", schema.get("$ref", "")):
        # The root is not passed on, so that a reference to itself cannot loop.
        return _described(root.get(reference[1], {}).get(reference[2]), {})
    within = [
        schema.get("items"),
        *(s for k in ("anyOf", "oneOf", "allOf") for s in schema.get(k, [])),
    ]
    fields = [_described(field, root) for field in schema.get("properties", {}).values()]
    return any(_described(part, root) for part in within) or (bool(fields) and all(fields))


def _secrets(tool: Declaration) -> Iterator[str]:
    names = (name for name, schema in _fields(tool.parameters) if _is_secret(name, schema))
    for name in dict.fromkeys(names):
        yield (
            f'"{name}" looks like a secret. Arguments are stored, and pass through the model\'s '
            "provider: use the visitor's login, or a form of your own."
        )


def _fields(node: Any) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yields the name and the schema of every property, at any depth."""
    if isinstance(node, list):
        for item in node:
            yield from _fields(item)
    elif isinstance(node, dict):
        for key, value in node.items():
            if key == "properties" and isinstance(value, dict):
                yield from ((name, s) for name, s in value.items() if isinstance(s, dict))
                yield from _fields(list(value.values()))
            elif key not in ("default", "examples", "enum", "const"):
                yield from _fields(value)


def _is_secret(name: str, schema: dict[str, Any]) -> bool:
    if schema.get("format") == "password":
        return True
    options = [option for option in schema.get("anyOf", [schema]) if isinstance(option, dict)]
    if any("enum" in option or "boolean" in str(option.get("type")) for option in options):
        return False
    spaced = " ".join(split_name(name))
    return bool(_SECRET.search(spaced)) and not _PAGING.search(spaced)


def _unconfirmed(tool: Declaration) -> Iterator[str]:
    if tool.needs_approval and tool.confirm is None:
        yield (
            "It will ask the visitor before every call, since it has neither read_only nor "
            "confirm. If it changes nothing, give it read_only=True. Otherwise give confirm= "
            "its question, or False if a mistake would be harmless."
        )


def _likeness(first: Declaration, second: Declaration) -> str | None:
    if _mentions(first, second) or _mentions(second, first):
        return None
    said = _meaning(first.description), _meaning(second.description)
    named = _meaning(first.name), _meaning(second.name)
    # Two tools differ if each description has a word of its own name that the other lacks, as "Add
    # a product to the cart" and "Remove a product from the cart" do.
    if (named[0] & said[0]) - said[1] and (named[1] & said[1]) - said[0]:
        return None
    if len(said[0] & said[1]) >= _ALIKE * len(said[0] | said[1]) > 0:
        return "their descriptions are nearly the same"
    # Names are compared without stemming, since a plural tells a list from one item.
    if _meaning(first.name, stems=False) == _meaning(second.name, stems=False) != set():
        return "their names mean the same"
    return None


def _mentions(tool: Declaration, other: Declaration) -> bool:
    """Returns whether a tool's description names the other tool.

    A name of one plain word, such as `search`, does not count, since it may be there by chance.
    """
    return len(split_name(other.name)) > 1 and other.name in re.findall(r"\w+", tool.description)


def _words(text: str) -> list[str]:
    return split_name(_UNSPACED.sub(r" \g<0> ", text))


def _meaning(text: str, *, stems: bool = True) -> set[str]:
    """Returns a text's meaningful words, with the synonyms of "get" and of "search" merged."""
    found = set()
    for word in _words(text):
        forms = {word, word.removesuffix("s"), word.removesuffix("es")}
        if forms & _READING:
            found.add("get")
        elif forms & _SEARCHING:
            found.add("search")
        elif word not in FUNCTION_WORDS and not forms & _EMPTY:
            found.add(stem(word) if stems else word)
    return found
