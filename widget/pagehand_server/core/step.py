"""Gathers a model's events into one message, within the limits of a step."""

import secrets
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from .conversation import Message
from .model import CallRequest, StepEnd, StepEvent, TextDelta, TextReset, Unseen
from .text import storable
from .usage import Usage

if TYPE_CHECKING:
    from .config import Limits

#: An AG-UI event, as it is sent to the client.
Event = dict[str, Any]

# A step's whole output may be this many times `limits.answer_chars`, because reasoning is often far
# longer than its answer.
_ANSWERS_IN_ALL = 8


class Step:
    def __init__(self, limits: "Limits") -> None:
        self.message = Message(f"msg_{secrets.token_hex(12)}", "assistant", "", time.time())
        self.requests: list[CallRequest] = []
        #: The step's cost in tokens, or 0 if the provider reported no counts.
        self.tokens = 0
        self.usage: Usage | None = None
        #: How many characters the model has written, including reasoning and calls.
        self.written = 0
        self.is_behind = False
        self._limits = limits
        self._calls_begun = 0

    def take(self, event: StepEvent) -> Iterator[Event]:
        """Adds a model's event to the message, and yields the events for the client.

        Once the message has an ending, the caller must stop the model.
        """
        match event:
            case TextDelta():
                yield from self._add(event.text)
            case TextReset():
                yield from self.close_text()
                self.message.text = ""
            case Unseen():
                self.written += event.chars
                self._calls_begun += event.starts_call
            case CallRequest():
                self.requests.append(event)
            case StepEnd():
                self.message.memo, self.message.ending = event.memo, event.ending
                self.message.choices = list(map(storable, event.choices)) or None
                self.tokens, self.message.gave_up = event.tokens, event.gave_up
                self.is_behind, self.usage = event.is_behind, event.usage
        if (
            max(self._calls_begun, len(self.requests)) > self._limits.calls_per_step
            or self.written > _ANSWERS_IN_ALL * self._limits.answer_chars
        ):
            self.message.ending = "cut"
        if self.message.ending:
            # An unfinished step's calls are dropped, since any of them may lack arguments, or lack
            # the other calls that were meant to go with it.
            self.requests, self.message.memo = [], None

    def close_text(self) -> Iterator[Event]:
        if self.message.text:
            yield {"type": "TEXT_MESSAGE_END", "messageId": self.message.id}

    def _add(self, text: str) -> Iterator[Event]:
        message, about = self.message, {"messageId": self.message.id}
        self.written += len(text)
        text = storable(text if message.text else text.lstrip())
        if len(text) > (room := self._limits.answer_chars - len(message.text)):
            text, message.ending = text[:room], "cut"
        if text:
            if not message.text:
                yield {"type": "TEXT_MESSAGE_START", **about, "role": "assistant"}
            message.text += text
            yield {"type": "TEXT_MESSAGE_CONTENT", **about, "delta": text}
