import json

import pytest

from pagehand._contract.outcome import returned
from pagehand_server.core.conversation import Message
from pagehand_server.core.errors import Refusal
from pagehand_server.store import Store, tables
from support.stored import paused, read, rows, together


def test_every_field_comes_back_as_it_was_stored(store):
    token = paused(store, calls=["call_b", "call_a"])

    def finish(conversation):
        conversation.subject = "user-7"
        conversation.call("call_b").ask(question="Pay?")
        conversation.claim("call_b", "tab", True, 1_800_000_000.123456)
        conversation.report("call_b", returned({"paid": 1.5}), 4000, 12.25)
        conversation.call("call_b").sources = [{"id": "refunds", "title": "Refunds", "url": None}]

    written, _ = store.change(token, finish)
    assert read(store, token) == written
    assert [call.state for call in written.calls()] == ["succeeded", "pending"]


def test_a_memo_is_decoded_only_when_it_is_read_and_then_once(store, monkeypatch):
    token, _ = store.create("shop")
    answer = Message("answer", "assistant", "Hello.", 1.0, {"ids": ["é", 2**70]})
    store.change(token, lambda conversation: conversation.answer(answer))
    decoded, decode = [], json.JSONDecoder.decode
    monkeypatch.setattr(
        json.JSONDecoder, "decode", lambda *given: decoded.append(given[1]) or decode(*given)
    )
    conversation, _ = store.change(token, lambda c: c.ask("next", "And now?", 2.0))
    assert decoded == []
    assert [message.memo for message in conversation.messages] == [answer.memo, None]
    assert conversation.messages[0].memo["ids"] == ["é", 2**70]
    assert len(decoded) == 1


def test_only_its_token_opens_a_conversation(store, database):
    token, conversation = store.create("shop")
    with database.reading() as connection:
        stored = connection.execute(tables.conversations.select()).one()
    assert token not in stored
    for wrong in (conversation.id, stored.token_hash, token[:-1], "\0"):
        with pytest.raises(Refusal, match="No conversation"):
            read(store, wrong)


def test_a_change_touches_no_other_conversation(store):
    first, second = paused(store), paused(store)
    before = read(store, second)
    store.change(first, lambda conversation: conversation.stop())
    assert read(store, second) == before


def test_a_change_that_raises_stores_nothing(store):
    token = paused(store)
    before = read(store, token)

    def fail(conversation):
        conversation.ask("next", "Never mind.", 3.0)
        raise LookupError

    with pytest.raises(LookupError):
        store.change(token, fail)
    assert read(store, token) == before


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("a\0b", "ab"),
        ("half \ud83d pair", "half ? pair"),
        ("\ufeff👩‍👩‍👧 \u202eשלום e\u0301 \u2028\uffff\U0010ffff\r\n", None),
        ("'; DROP TABLE calls; -- %s %(x)s :x $1 ? \\u0000 \\", None),
    ],
    ids=["NUL", "surrogate", "unicode", "SQL"],
)
def test_odd_text_is_stored_alike_on_both_databases(store, text, kept):
    conversation = read(store, paused(store, text))
    assert [message.text for message in conversation.messages] == [kept or text] * 2
    # JSON escapes what a column of text cannot hold.
    assert conversation.messages[1].memo == {"said": text}
    assert conversation.call("call_1").arguments == {"note": text}


def test_arguments_keep_their_order_and_their_numbers(store):
    value = {"z": 10**30, "a": 1.0, "m": [1e-7, None]}
    token = paused(store)
    store.change(token, lambda c: setattr(c.call("call_1"), "arguments", value))
    assert repr(read(store, token).call("call_1").arguments) == repr(value)


def test_of_racing_claims_one_wins(connect, address):
    replicas = [Store(connect(address)) for _ in range(2)]

    def race(token):
        def claim(n):
            return replicas[n % 2].change(token, lambda c: c.claim("call_1", f"tab{n}", False, 3))[
                1
            ]

        return together(claim, range(6))

    for _ in range(10):
        won = race(token := paused(replicas[0]))
        assert won.count(True) == 1
        assert read(replicas[1], token).call("call_1").claimant == f"tab{won.index(True)}"


def test_racing_messages_are_all_kept(connect, address, database):
    replicas = [Store(database), Store(connect(address))]
    token, _ = replicas[0].create("shop")
    together(lambda n: replicas[n % 2].change(token, lambda c: c.ask(str(n), "Hi", 1)), range(8))
    assert read(replicas[0], token).version == rows(database, tables.messages) == 8
