"""Loads a conversation, and stores what a change did to it, in one transaction."""

import dataclasses
import hashlib
import secrets
import time
from collections.abc import Callable
from operator import attrgetter
from typing import Any

import sqlalchemy as sa

from ..core import versions
from ..core.backend import Result
from ..core.calls import CallRecord
from ..core.conversation import Conversation, Message
from ..core.errors import Refusal
from ..core.openings import read_token
from .database import Database
from .memo import LAZY_MEMO
from .tables import calls, conversations, messages

Row = dict[str, Any]


def _fields(kind: type, table: sa.Table) -> list[str]:
    return [field.name for field in dataclasses.fields(kind) if field.name in table.c]


_HEAD = _fields(Conversation, conversations)
_MESSAGE = _fields(Message, messages)
_CALL = _fields(CallRecord, calls)

_notes_of = attrgetter(*versions.MESSAGE_NOTES)

#: Selects the conversation that a token opens, given the parameters from `key_of`. An id opens only
#: a conversation that belongs to a user, whose identity can then be checked.
IS_OPENED = (conversations.c.token_hash == sa.bindparam("hash")) | (
    (conversations.c.id == sa.bindparam("named")) & conversations.c.subject.is_not(None)
)

# The statements are built once, because building one costs more than running it.
_FIND = sa.select(*conversations.c[*_HEAD]).where(IS_OPENED)
_OPEN = _FIND.with_for_update()
_READ_MESSAGES = (
    sa.select(*(LAZY_MEMO if name == "memo" else messages.c[name] for name in _MESSAGE))
    .where(messages.c.conversation_id == sa.bindparam("of"))
    .order_by(messages.c.position)
)
_READ_CALLS = (
    sa.select(calls.c.message_position, *calls.c[*_CALL])
    .where(calls.c.conversation_id == sa.bindparam("of"))
    .order_by(calls.c.message_position, calls.c.position)
)
_ADD_HEAD, _ADD_MESSAGE, _ADD_CALL = conversations.insert(), messages.insert(), calls.insert()
_SET_HEAD = conversations.update().where(conversations.c.id == sa.bindparam("of"))
_SET_MESSAGE = messages.update().where(
    messages.c.conversation_id == sa.bindparam("of"), messages.c.position == sa.bindparam("at")
)
_SET_CALL = calls.update().where(
    calls.c.conversation_id == sa.bindparam("of"),
    calls.c.message_position == sa.bindparam("at"),
    calls.c.position == sa.bindparam("nth"),
)


class Store:
    def __init__(self, database: Database) -> None:
        self._database = database

    def create(self, site: str, subject: str | None = None) -> tuple[str, Conversation]:
        """Starts a conversation, and returns its token with it. Only the token's hash is stored."""
        token, now = secrets.token_urlsafe(32), time.time()
        conversation = Conversation(secrets.token_hex(12), site, now, now, subject)
        with self._database.writing() as connection:
            connection.execute(_ADD_HEAD, _row(conversation, _HEAD) | {"token_hash": _hash(token)})
        return token, conversation

    def head(self, token: str) -> Conversation:
        """Returns a token's conversation without its messages. This holds up no writer."""
        with self._database.reading() as connection:
            return Conversation(**_head(connection, _FIND, token)._mapping)

    def change(
        self, token: str, change: Callable[[Conversation], Result]
    ) -> tuple[Conversation, Result]:
        """Applies `change` to a token's conversation atomically. If it raises, nothing is stored.

        `change` may add messages and calls, and assign to the fields of the conversation and its
        calls, and to a message's notes.
        """
        with self._database.writing() as connection:
            row = _head(connection, _OPEN, token)
            return _change(connection, row, change, time.time())

    def expire(self, id: str, now: float) -> None:
        """Ends a conversation's overdue calls.

        Its `updated_at` stays, since no visitor did anything.
        """
        query = sa.select(conversations).where(conversations.c.id == id).with_for_update()
        with self._database.writing() as connection:
            if row := connection.execute(query).first():
                _change(connection, row, lambda c: c.expire(now), row.updated_at)


def _change(
    connection: sa.Connection,
    row: sa.Row[Any],
    change: Callable[[Conversation], Result],
    now: float,
) -> tuple[Conversation, Result]:
    conversation = load(connection, row)
    head = _row(conversation, _HEAD)
    before = [[vars(call).copy() for call in m.calls] for m in conversation.messages]
    notes = list(map(_notes_of, conversation.messages))
    result = versions.apply(conversation, change, now)
    _save_notes(connection, conversation, notes)
    _save_changed_calls(connection, conversation, before)
    _save_new_messages(connection, conversation, len(before))
    if changes := _changes(conversation, _HEAD, head):
        connection.execute(_SET_HEAD, changes | {"of": conversation.id})
    return conversation, result


def _head(connection: sa.Connection, query: sa.Executable, token: str) -> sa.Row[Any]:
    if (row := connection.execute(query, key_of(token)).first()) is None:
        raise Refusal(404, "no_conversation", "No conversation has this token.")
    return row


def load(connection: sa.Connection, row: sa.Row[Any]) -> Conversation:
    """Loads the messages and calls for a row of `conversations`, and returns the conversation."""
    head = row._mapping
    conversation = Conversation(**{name: head[name] for name in _HEAD})
    of = {"of": conversation.id}
    # Calls are read first. Outside a transaction, that ensures that each call's message is found
    # even if more are added meanwhile.
    found = connection.execute(_READ_CALLS, of).all()
    conversation.messages = [
        Message(**dict(zip(_MESSAGE, values, strict=True)))
        for values in connection.execute(_READ_MESSAGES, of).all()
    ]
    if conversation.messages:  # It has none if it was deleted between the two reads.
        for at, *values in found:
            call = CallRecord(**dict(zip(_CALL, values, strict=True)))
            conversation.messages[at].calls.append(call)
    return conversation


def _save_changed_calls(
    connection: sa.Connection, conversation: Conversation, before: list[list[Row]]
) -> None:
    for at, (message, rows) in enumerate(zip(conversation.messages, before, strict=False)):
        for nth, (call, row) in enumerate(zip(message.calls, rows, strict=False)):
            if vars(call) != row and (changes := _changes(call, _CALL, row)):
                connection.execute(
                    _SET_CALL, changes | {"of": conversation.id, "at": at, "nth": nth}
                )
        if len(message.calls) > len(rows):
            _save_new_calls(connection, conversation, at, len(rows))


def _save_notes(connection: sa.Connection, conversation: Conversation, before: list[Any]) -> None:
    for at, (message, notes) in enumerate(zip(conversation.messages, before, strict=False)):
        if _notes_of(message) != notes:
            where = {"of": conversation.id, "at": at}
            connection.execute(_SET_MESSAGE, _row(message, versions.MESSAGE_NOTES) | where)
            connection.execute(_SET_HEAD, {"digested": None, "of": conversation.id})


def _save_new_messages(connection: sa.Connection, conversation: Conversation, known: int) -> None:
    of = {"conversation_id": conversation.id}
    for at, message in enumerate(conversation.messages[known:], known):
        connection.execute(_ADD_MESSAGE, _row(message, _MESSAGE) | of | {"position": at})
        _save_new_calls(connection, conversation, at, 0)


def _save_new_calls(
    connection: sa.Connection, conversation: Conversation, at: int, known: int
) -> None:
    of = {"conversation_id": conversation.id, "message_position": at}
    new = enumerate(conversation.messages[at].calls[known:], known)
    if rows := [_row(call, _CALL) | of | {"position": nth} for nth, call in new]:
        connection.execute(_ADD_CALL, rows)


def _row(record: object, fields: list[str]) -> Row:
    return {name: getattr(record, name) for name in fields}


def _changes(record: object, fields: list[str], before: Row) -> Row:
    return {name: value for name, value in _row(record, fields).items() if value != before[name]}


def key_of(token: str) -> Row:
    return {"hash": _hash(token), "named": read_token(token)[0]}


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
