"""How much of a long history a model is sent."""

import json
import random
from itertools import count

import pytest

from pagehand_server.core.calls import CallRecord
from pagehand_server.core.conversation import Message
from pagehand_server.core.trimming import size_of, trimmed

LIMIT = 60_000
ROWS = [{"id": 1000 + n, "name": "A pot of tea"} for n in range(112)]
ids = count()


def question():
    return Message(f"m{next(ids)}", "user", "Which of my orders are still open?", 0)


def answer():
    return Message(f"m{next(ids)}", "assistant", "Here is what I found. " * 8, 0)


def step(value=ROWS, read_only=True, state="succeeded", **fields):
    result = json.dumps(value, separators=(",", ":"))
    call = CallRecord("c", "find", "", {}, read_only, 30, 0, 0, state, result=result, **fields)
    return Message(f"m{next(ids)}", "assistant", "", 0, calls=[call])


def turns(number):
    return [message for _ in range(number) for message in (question(), step(), answer())]


def sent(messages, limit=LIMIT):
    return [(m.id, [call.tool_message for call in m.calls]) for m in trimmed(messages, limit)]


def test_an_old_result_says_what_is_missing_and_only_a_read_may_be_repeated():
    unknown = {"outcome": "unknown", "error": "x" * 2000}
    found = {"tools": [{"name": str(n) * 64} for n in range(8)]}
    steps = [step(), step(read_only=False), step(displays=["table"], edited={"n": 2})]
    steps += [step(unknown, False, "unknown"), step(found)]
    history = trimmed([question(), *steps, answer(), *turns(8), question()], LIMIT)
    read, write, shown, *whole = (json.loads(m.calls[0].tool_message) for m in history[1:6])
    assert "Call the tool again" in read["shortened"] and "Do not repeat" in write["shortened"]
    *rows, note = read["extract"]
    assert rows == ROWS[: len(rows)] and f"{112 - len(rows)} of 112 items" in note["truncated"]
    assert (shown["displays"], shown["arguments"], shown["result"]) == (["table"], {"n": 2}, read)
    assert whole == [unknown, found]
    assert json.loads(history[1].calls[0].result) == ROWS
    assert json.loads(steps[0].calls[0].tool_message) == ROWS


def test_results_are_shortened_in_blocks_long_before_a_turn_is_dropped():
    history, shortened = [], []
    for _ in range(60):
        kept = sent([*history, question()])
        assert len(kept) == len(history) + 1
        shortened.append(sum("shortened" in "".join(results) for _, results in kept))
        history += turns(1)
    assert shortened == sorted(shortened) and 55 <= shortened[-1] <= 58
    assert len(set(shortened)) <= 22


def test_the_latest_turn_with_results_stays_whole_and_plain_turns_change_nothing():
    history = [*turns(10), question(), *(step() for _ in range(6)), answer(), question()]
    before = sent(history)
    assert not any("shortened" in "".join(results) for _, results in before[-9:])
    for _ in range(5):
        history += [answer(), question()]
        assert sent(history)[: len(before)] == before


def test_a_turn_only_adds_to_its_request_and_a_dropped_turn_stays_dropped():
    history, starts = [], []
    for _ in range(150):
        before = sent([*history, asked := question()])
        history += [asked, step()]
        assert sent(history)[:-1] == before
        starts.append(int(before[0][0][1:]))
        history.append(answer())
    assert starts == sorted(starts) and 2 <= len(set(starts)) <= 6


def test_a_long_turn_shortens_its_early_results_before_it_drops_them():
    history = [*turns(2), question(), *(step() for _ in range(5))]
    kept = sent(history, 10_000)
    assert [id for id, _ in kept] == [message.id for message in history[6:]]
    assert ["shortened" in results[0] for _, results in kept[1:]] == [True] * 3 + [False] * 2


@pytest.mark.parametrize("limit", [1, 3000, 20_000])
def test_any_history_fits_unless_its_question_and_last_step_do_not(limit):
    chance, history = random.Random(limit), [question()]
    for _ in range(200):
        size = chance.choice([5, 700, 900, 3900])
        value = chance.choice(['"é' * (size // 3), {str(n): [n] for n in range(size // 10)}])
        history += chance.choice([[step(value)], [step(value)], [answer(), question()]])
        kept = trimmed(history, limit)
        asked = next(message for message in reversed(history) if message.role == "user")
        assert kept[0].role == "user" and asked in kept and kept[-1] is history[-1]
        assert sum(map(size_of, kept)) <= limit or len(kept) <= 2
