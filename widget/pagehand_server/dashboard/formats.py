"""Formats times and numbers for the dashboard's pages."""

import json
import time
from datetime import UTC, datetime


def iso(seconds: float) -> str:
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%dT%H:%M:%SZ}"


def date(seconds: float) -> str:
    moment = datetime.fromtimestamp(seconds, UTC)
    return f"{moment.day} {moment:%b %Y, %H:%M} UTC"


def day(number: int) -> str:
    """Formats a day, given as the number of days since 1970."""
    moment = datetime.fromtimestamp(number * 86400, UTC)
    return f"{moment.day} {moment:%b}"


def exact(seconds: float) -> str:
    moment = datetime.fromtimestamp(seconds, UTC)
    return f"{moment.day} {moment:%b %Y, %H:%M:%S}"


def ago(seconds: float) -> str:
    passed = time.time() - seconds
    for size, unit in ((86400, "d"), (3600, "h"), (60, "min")):
        if passed >= size:
            return f"{passed // size:.0f} {unit} ago"
    return "just now"


def duration(ms: float | None) -> str:
    if ms is None:
        return "–"
    if ms >= 999.5:
        return f"{ms / 1000:,.1f} s"
    return f"{ms:.1f} ms" if ms < 9.95 else f"{ms:.0f} ms"


def number(count: int) -> str:
    return f"{count:,}"


def short(count: float) -> str:
    for size, unit in ((1e9, "B"), (1e6, "M"), (1e3, "k")):
        if count >= size * 0.9995:
            return f"{count / size:.3g}{unit}"
    return f"{count:.3g}"


def money(dollars: float) -> str:
    """Formats US dollars. A small sum has four decimals, since a step may cost under a cent."""
    if 0 < dollars < 0.0001:
        return "<$0.0001"
    return f"${dollars:.4f}" if 0 < dollars < 1 else f"${dollars:,.2f}"


def share(part: int, whole: int) -> str:
    return "<0.1%" if 0 < part * 1000 < whole else f"{part / (whole or 1):.1%}".replace(".0%", "%")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2)
