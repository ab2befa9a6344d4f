"""Formats how the conversations went, for a terminal and as JSON."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ..report import printable
from .judge import Json, described
from .play import Play

_LINE_CHARS = 600


def report(cases: Sequence[Sequence[Play]]) -> str:
    """Takes each case's plays. The misses come first, so that the scores stay on the screen."""
    lines = []
    for plays in cases:
        # Repeats that went wrong in the same way are shown once.
        failed = {(len(p.turns), *p.misses): p for p in plays if p.misses}
        lines += [line for play in failed.values() for line in _failure(play)]
    verdicts = list(map(_verdict, cases))
    for verdict, plays in zip(verdicts, cases, strict=True):
        lines.append(f"{verdict:6}  {_passed(plays)}/{len(plays)}  {plays[0].name}")
    passed, total = sum(map(_passed, cases)), sum(map(len, cases))
    summary = f"{passed} of {total} passed ({passed * 100 // max(total, 1)}%)."
    if flaky := Counter(verdicts)["FLAKY"]:
        summary += f" {flaky} of {len(cases)} cases {'is' if flaky == 1 else 'are'} flaky."
    return "\n".join(printable(_cut(line)) for line in [*lines, "", summary])


def record(play: Play) -> Json:
    turns = [
        {
            "say": turn.said,
            "calls": [
                {"tool": call.name, "arguments": call.arguments, "state": call.state}
                for call in turn.calls
            ],
            "answer": turn.answer,
            "cites": [source["id"] for source in turn.cited],
        }
        for turn in play.turns
    ]
    return {"name": play.name, "passed": not play.misses, "misses": play.misses, "turns": turns}


def _passed(plays: Sequence[Play]) -> int:
    return sum(not play.misses for play in plays)


def _verdict(plays: Sequence[Play]) -> str:
    return {len(plays): "passed", 0: "FAILED"}.get(_passed(plays), "FLAKY")


def _failure(play: Play) -> Iterator[str]:
    turn = play.turns[-1]
    yield f"{play.name}, turn {len(play.turns)}"
    yield f"  said      {turn.said}"
    for call in turn.calls:
        error = f" {call.result}" if call.state in ("failed", "unknown") else ""
        yield f"  called    {described(call.name, call.arguments)}: {call.state}{error}"
        if card := turn.cards.get(call.id):
            yield f"  card      {card.text}"
    if turn.answer:
        yield f"  answered  {turn.answer}"
    if turn.cited:
        yield f"  cited     {', '.join(source['id'] for source in turn.cited)}"
    yield from (f"  MISS      {miss}" for miss in play.misses)
    yield ""


def _cut(line: str) -> str:
    return line if len(line) <= _LINE_CHARS else line[:_LINE_CHARS] + "…"
