"""Stores conversations as JSON in the browser, through `widget/web/static/store.js`."""

import json
import secrets
import time
from collections.abc import Callable
from dataclasses import asdict, fields
from typing import Any, Protocol

from ..core import versions
from ..core.backend import Result
from ..core.calls import CallRecord
from ..core.contract import dumps
from ..core.conversation import Conversation, Message
from ..core.errors import Refusal
from ..core.snapshot import snapshot

#: Raise this number when a stored conversation would be misread. The visitor then starts a new one.
FORMAT = 1


class Storage(Protocol):
    async def add(self, token: str, record: str) -> None: ...

    async def change(self, token: str, change: Callable[[str], str | None]) -> None:
        """Replaces the token's conversation, if it has one, with what `change` makes of it.

        This is one transaction. If `change` returns None, nothing is stored.
        """


class Store:
    def __init__(self, storage: Storage, release: str) -> None:
        self._storage = storage
        self._release = release

    async def create(self, site: str, subject: str | None = None) -> tuple[str, Conversation]:
        token, now = secrets.token_urlsafe(32), time.time()
        conversation = Conversation(secrets.token_hex(12), site, now, now, subject)
        await self._storage.add(token, self._record(conversation))
        return token, conversation

    async def change(
        self, token: str, change: Callable[[Conversation], Result]
    ) -> tuple[Conversation, Result]:
        """Applies `change` with no other tab in between. If it raises, nothing is stored."""
        done: tuple[Conversation, Result] | None = None
        failure: Exception = Refusal(404, "no_conversation", "No conversation has this token.")

        def apply(stored: str) -> str | None:
            nonlocal done, failure
            if (conversation := _load(stored)) is None:
                return None
            before = asdict(conversation)
            try:
                done = conversation, versions.apply(conversation, change, time.time())
            except Exception as error:
                # The error is kept and raised below, since passing through JavaScript would change
                # its type.
                failure = error
                return None
            return None if asdict(conversation) == before else self._record(conversation)

        await self._storage.change(token, apply)
        if done is None:
            raise failure
        return done

    def _record(self, conversation: Conversation) -> str:
        at_rest = conversation.turn != "open" and not conversation.open_calls()
        record = {
            "conversation": json.dumps({"format": FORMAT, **asdict(conversation)}),
            "updatedAt": conversation.updated_at * 1000,
            "release": self._release,
            "snapshot": dumps(snapshot(conversation)) if at_rest else None,
        }
        return json.dumps(record)


def _load(stored: str) -> Conversation | None:
    record = json.loads(stored)
    if record["format"] != FORMAT:
        return None
    for message in record["messages"]:
        message["calls"] = [_built(CallRecord, call) for call in message["calls"]]
    record["messages"] = [_built(Message, message) for message in record["messages"]]
    return _built(Conversation, record)


def _built(kind: type[Result], stored: dict[str, Any]) -> Result:
    """Builds a dataclass from stored fields.

    It ignores unknown fields, which a later release may have added before it was rolled back.
    """
    known = {field.name for field in fields(kind)}  # type: ignore[arg-type]
    return kind(**{name: value for name, value in stored.items() if name in known})
