"""A call's result, written for the visitor to read."""

import re
from typing import Any

from .english import split_name, wordset
from .markdown import bullets, escape, link, table
from .messages import ToolUse

MAX_COLUMNS = 6
MAX_DEPTH = 4
TITLE_KEYS = ("name", "title", "product", "label", "subject", "summary")
_MONEY = wordset("price total subtotal cost amount balance tax fee shipping discount")
LINK_KEYS = ("url", "link", "permalink")
_CAPITALS = wordset("id sku url eta vat isbn")
_SHOWS_RECORDS = wordset("table cards chart")
_BULLET = re.compile(r"\s*(?:[-*•]|(\d{1,3})[.)]) +(?=\S)")
_NOT_RUN = {
    "declined": "Okay, I haven't done that.",
    "cancelled": "That was stopped before it finished.",
    "expired": "That waited too long, so it wasn't done. Ask again if you still want it.",
}
# By the reason that a call failed. Its error is for developers.
_FAILED = {
    "notFound": "Sorry, I can't do that on this page right now.",
    "invalid": "Sorry, I couldn't use those details, so nothing was done.",
    "notRun": "Sorry, that couldn't be started, so nothing was done.",
    "timedOut": "Sorry, that took too long. Please try again.",
    "interrupted": "Sorry, that was interrupted. Please try again.",
    "unserializable": "That went through, but I can't show its result.",
}
_UNKNOWN = (
    "I can't tell whether that went through. It may have happened, so please check before you "
    "try again."
)


def describe(call: ToolUse, *, read_only: bool) -> str:
    result = call.result
    record = result if isinstance(result, dict) else {}
    error = record.get("error")
    if call.state == "unknown" or (error and record.get("outcome") == "unknown"):
        if call.reason == "unserializable":
            return f"{_UNKNOWN} It ran to its end, but I couldn't read its result."
        return f"{_UNKNOWN} What went wrong: {escape(call.notice)}" if call.notice else _UNKNOWN
    if call.state in _NOT_RUN:
        return _NOT_RUN[call.state]
    if call.state == "failed" or error:
        return _failure(_words(call)) or _FAILED.get(call.reason or "", "Sorry, that didn't work.")
    blocks = _blocks(result, 0)
    if _SHOWS_RECORDS.intersection(call.displays):
        blocks = _blocks(_without_records(result), 0) or ["Here is what I found."]
    if not read_only and result is True:
        return "Done."
    return "\n\n".join(blocks) or ("I found nothing." if read_only or result == [] else "Done.")


def question_in(call: ToolUse) -> str | None:
    """The question, where a handler refused the call by asking one."""
    said = _words(call)
    return said if call.state == "failed" and isinstance(said, str) and said[-1:] == "?" else None


def _words(call: ToolUse) -> Any:
    """What the site says to the visitor. An error with no reason is one that a tool returned."""
    if call.notice or call.reason:
        return call.notice
    return call.result.get("error") if isinstance(call.result, dict) else None


def labelled(key: str, value: Any) -> str:
    """One value as a labelled line, or nothing if it is empty."""
    text = _inline(key, value, 0)
    return text and f"**{_label(key)}:** {text}"


def _failure(error: Any) -> str:
    if isinstance(error, dict) and isinstance(error.get("message"), str):
        error = error["message"]
    said = _inline("", error, 0)
    return said and f"Sorry, that didn't work: {said}{'' if said[-1] in '.!?' else '.'}"


def _without_records(result: Any) -> Any:
    """What is left to say of a result whose records the visitor has before them."""
    if isinstance(result, dict):
        return {key: value for key, value in result.items() if not isinstance(value, list)}
    return None if isinstance(result, list) else result


def _blocks(value: Any, depth: int) -> list[str]:
    if isinstance(value, dict):
        return _record(value, depth)
    if isinstance(value, list):
        return _list(value, depth)
    if isinstance(value, str):
        lines = [line for line in value.splitlines() if line.strip()]
        items = [_BULLET.match(line) if len(lines) > 1 else None for line in lines]
        return [
            f"{f'{item[1]}.' if item[1] else '-'} {escape(line[item.end() :])}"
            if item
            else escape(line)
            for line, item in zip(lines, items, strict=True)
        ]
    return [] if value is None else [_inline("", value, depth)]


def _list(items: list[Any], depth: int) -> list[str]:
    notes = []
    if items and isinstance(items[-1], dict) and list(items[-1]) == ["truncated"]:
        items, notes = items[:-1], [f"({_inline('', items[-1]['truncated'], 0)})"]
    if items and all(isinstance(item, dict) for item in items):
        return _table(items, depth) + notes
    lines = [line for item in items if (line := _inline("", item, depth))]
    return ([bullets(lines)] if lines else []) + notes


def _record(record: dict[str, Any], depth: int) -> list[str]:
    """Labelled lines, with each list of records as a table in its place among them."""
    blocks: list[str] = []
    lines: list[str] = []
    cells = _cells(record, depth)
    for key, value in record.items():
        is_table = isinstance(value, list) and any(isinstance(item, dict) for item in value)
        if key == "truncated" and isinstance(value, str):
            continue
        if (is_table or isinstance(value, dict)) and value and depth < MAX_DEPTH:
            nested = sum(isinstance(other, dict | list) for other in record.values())
            heading = [f"**{_label(key)}**"] if nested > 1 or not is_table else []
            blocks += [bullets(lines), *heading, *_blocks(value, depth + 1)]
            lines = []
        elif key == "message" and isinstance(value, str):
            blocks[:0] = _blocks(value, depth)
        elif value == []:
            lines.append(f"**{_label(key)}:** none")
        elif isinstance(value, list) and len(value) > 1:
            items = filter(None, (_inline(key, item, depth) for item in value))
            lines.append("\n  - ".join([f"**{_label(key)}:**", *items]))
        elif cells.get(key):
            lines.append(f"**{_label(key)}:** {cells[key]}")
    blocks.append(bullets(lines))
    if isinstance(record.get("truncated"), str):
        blocks.append(f"({escape(record['truncated'])})")
    return [block for block in blocks if block]


def _table(records: list[dict[str, Any]], depth: int) -> list[str]:
    rows = [_cells(record, depth + 1) for record in records]
    keys = list(dict.fromkeys(key for row in rows for key, cell in row.items() if cell))
    if not keys:
        return []

    # A chat is narrow: of too many columns, those with the longest text go, but never the main one.
    worded = [key for key in keys[:MAX_COLUMNS] if any(" " in row.get(key, "") for row in rows)]
    main = [key for key in TITLE_KEYS if key in keys][:1] or worded[:1]

    def width(key: str) -> tuple[bool, int]:
        essential = key in ("id", "status") or _is_money(key)
        return key not in main, 0 if essential else max(len(row.get(key, "")) for row in rows)

    kept = set(sorted(keys, key=width)[:MAX_COLUMNS])
    shown = [key for key in keys if key in kept]
    numeric = [all(type(row.get(key, 0)) in (int, float) for row in records) for key in shown]
    body = [[row.get(key, "") for key in shown] for row in rows]
    blocks = [table([_label(key) for key in shown], body, numeric)]
    if hidden := [_label(key) for key in keys if key not in kept]:
        blocks.append(f"Not shown: {', '.join(hidden)}.")
    return blocks


def _cells(record: dict[str, Any], depth: int) -> dict[str, str]:
    """Each value on one line. The record's address becomes a link on its title."""
    cells = {key: _inline(key, value, depth) for key, value in record.items()}
    address = next((key for key in LINK_KEYS if cells.get(key)), None)
    if address:
        title = next((key for key in TITLE_KEYS if cells.get(key)), address)
        linked = link(cells[title], record[address])
        if linked != cells[title]:
            cells[title] = linked
            if title != address:
                del cells[address]
    return cells


def _inline(key: str, value: Any, depth: int) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return "Yes" if value else "No"
    if isinstance(value, float):
        # Twelve digits hide binary noise such as 0.30000000000000004.
        cents = _is_money(key) and abs(round(value, 2) - value) < 1e-9
        return f"{value:.2f}" if cents else f"{value:.12g}"
    if not isinstance(value, dict | list):
        return escape(str(value))
    if depth > MAX_DEPTH:
        return "…"
    if isinstance(value, list):
        parts = [_inline(key, item, depth + 1) for item in value]
        return ("; " if any(isinstance(v, dict) for v in value) else ", ").join(filter(None, parts))
    cells = {name: _inline(name, item, depth + 1) for name, item in value.items()}
    return ", ".join(f"{_label(name)}: {cell}" for name, cell in cells.items() if cell)


def _label(key: str) -> str:
    text = " ".join(word.upper() if word in _CAPITALS else word for word in split_name(key))
    return escape(text[:1].upper() + text[1:]) or "Value"


def _is_money(key: str) -> bool:
    return not _MONEY.isdisjoint(split_name(key)[-1:])
