"""Tells the agent's answer from the other text in its stream, which the visitor must not read.

Some of that text is marked: it has another role, or comes from a subagent. But a model that one of
the agent's tools calls may be streamed with no mark at all. It can be known only by its place,
between a call and that call's result. Text in such a place is therefore set aside. It is dropped
when a result follows, and shown after all if the run ends without one.
"""

from .fields import Json


class Speakers:
    def __init__(self) -> None:
        #: Whether each message is the agent's, by id. A chunk with no id continues the last one.
        self._is_agents: dict[object, bool] = {}
        self._last: object = None
        self._set_aside: list[tuple[str | None, str]] = []

    def is_agent(self, event: Json) -> bool:
        """Returns whether an event of a text message belongs to the agent's own answer."""
        id = self._last = event.get("messageId") or self._last
        if event.get("subagentRunId") or (event.get("role") or "assistant") != "assistant":
            self._is_agents[id] = False
        elif event["type"] == "TEXT_MESSAGE_START":
            self._is_agents[id] = True
        return self._is_agents.get(id, True)

    def set_aside(self, id: str | None, text: str) -> None:
        self._set_aside.append((id, text))

    def forget_all_but(self, message: str | None) -> None:
        """Drops what was set aside during a call, except text of the calling message."""
        self._set_aside = [(id, text) for id, text in self._set_aside if id == message]

    def forget_text(self, listed: str) -> None:
        """Drops a message that was set aside, once the agent has listed it as one of its own."""
        whole: dict[str | None, str] = {}
        for id, text in self._set_aside:
            whole[id] = whole.get(id, "") + text
        self._set_aside = [(id, text) for id, text in whole.items() if text.strip() not in listed]

    def take_back(self) -> list[tuple[str | None, str]]:
        texts, self._set_aside = self._set_aside, []
        return texts
