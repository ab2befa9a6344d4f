"""Decides how much of the history a model is sent.

Old results are shortened first, and old turns are dropped only when that is not enough. Each such
cut invalidates a provider's cache of all that follows it. So cuts are made in blocks, and depend
only on the turns before the current one, unless that turn would pass the limit.
"""

import json
from collections.abc import Sequence
from dataclasses import replace

from .calls import CallRecord
from .contract import dumps, truncate
from .conversation import Message

# Results are shortened, and turns are dropped, by these shares of the limit at a time.
_RESULTS_BLOCK, _TURNS_BLOCK = 1 / 6, 1 / 4
# Old turns leave at most these shares free, for the whole results and for the current turn.
_ROOM_FOR_RESULTS, _ROOM_FOR_TURN = 1 / 3, 1 / 10
# A result up to this long always stays whole. That includes every list of names from `find_tools`.
_LONG_CHARS = 800
_EXTRACT_CHARS = 120
_OF_READ = "Old result. Call the tool again if you need the rest."
_OF_WRITE = "Old result. Do not repeat the action to see the rest."
# A shortened result is at most this long, with its note.
_SHORT_CHARS = _EXTRACT_CHARS + 90


class _Shortened(CallRecord):
    """A copy of a call whose tool message has only an extract of the result.

    `result` itself stays whole for the `basic` model, which pays nothing to read it.
    """

    @property
    def tool_message(self) -> str:
        extract = json.loads(truncate(json.loads(self.result or "null"), _EXTRACT_CHARS))
        note = _OF_READ if self.read_only else _OF_WRITE
        return self._message_with(dumps({"shortened": note, "extract": extract}))


def trimmed(messages: Sequence[Message], limit: int) -> list[Message]:
    """Returns the history for a step, within `limit` characters.

    The visitor's question and the last step always stay whole, and a call always stays with its
    result. So does a call that an agent holds, with all that follows it, since the agent waits for
    its answer.
    """
    held = (i for i, message in enumerate(messages) if any(c.is_held for c in message.calls))
    last = next(held, len(messages) - 1)
    question = max(i for i, message in enumerate(messages[: last + 1]) if message.role == "user")
    sizes = [size_of(message) for message in messages]
    savings = [sum(map(_saving, message.calls)) for message in messages]
    least = [size - saving for size, saving in zip(sizes, savings, strict=True)]

    # The old turns are measured as if all their results were short. That sum only ever grows, so a
    # turn that has been dropped does not come back.
    room = min(sum(savings[:question]), int(limit * _ROOM_FOR_RESULTS))
    room += min(_largest_result(messages[:question]), int(limit * _ROOM_FOR_TURN))
    start = _first_kept(messages[: question + 1], least, room, limit)
    whole_from = max(start, _first_whole(messages[:question], savings[:question], limit))

    if sum(least[start:whole_from]) + sum(sizes[whole_from:]) > limit:
        # The current turn needs more room. It takes it from the old results, then from the old
        # turns, and then from its own early steps.
        whole_from, room = question, max(room, sum(sizes[question + 1 :]))
        start = _first_kept(messages[: question + 1], least, room, limit)
    excess = sum(least[start:whole_from]) + sum(sizes[whole_from:]) - limit
    while excess > 0 and whole_from < last:
        excess -= savings[whole_from]
        whole_from += 1
    step = question + 1
    while excess > 0 and step < last:
        excess -= least[step]
        step += 1
    kept = [*range(start, question + 1), *range(step, len(messages))]
    return [_shortened(messages[i]) if i < whole_from and savings[i] else messages[i] for i in kept]


def size_of(message: Message) -> int:
    """Returns the characters of a message, with its calls and their results."""
    calls = (len(call.name + dumps(call.arguments) + call.tool_message) for call in message.calls)
    return len(message.text) + sum(calls)


def _first_kept(messages: Sequence[Message], sizes: list[int], room: int, limit: int) -> int:
    """Returns where the history starts, if `messages` are to leave `room` within the limit.

    The last of them is the visitor's question, which is always kept.
    """
    excess = sum(sizes[: len(messages)]) + room - limit
    due, start = excess + -excess % max(1, int(limit * _TURNS_BLOCK)), 0
    while start < len(messages) - 1 and (due > 0 or messages[start].role != "user"):
        due -= sizes[start]
        start += 1
    return start


def _first_whole(earlier: Sequence[Message], savings: list[int], limit: int) -> int:
    """Returns the position of the first message whose results stay whole.

    The visitor may well ask about the latest turn that has a long result, so that turn is never
    shortened here. The position therefore stays put after a turn that has none.
    """
    latest = max((i for i, saving in enumerate(savings) if saving), default=0)
    asked = max((i for i in range(latest) if earlier[i].role == "user"), default=0)
    due = sum(savings[:asked])
    due -= due % max(1, int(limit * _RESULTS_BLOCK))
    position = 0
    while due > 0:
        due -= savings[position]
        position += 1
    return position


def _largest_result(messages: Sequence[Message]) -> int:
    results = (call.result or "" for message in messages for call in message.calls)
    return max(map(len, results), default=0)


def _saving(call: CallRecord) -> int:
    """Returns the fewest characters that shortening a call's result saves, or 0 if it must stay.

    A result that says that a write's outcome is unknown must stay, whatever its length.
    """
    length = len(call.result or "")
    may_shorten = length > _LONG_CHARS and call.state in ("succeeded", "failed")
    return length - _SHORT_CHARS if may_shorten else 0


def _shortened(message: Message) -> Message:
    calls = [_Shortened(**vars(call)) if _saving(call) else call for call in message.calls]
    return replace(message, calls=calls)
