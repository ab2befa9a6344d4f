"""What is known so far of one call in an agent's run."""

import json
from dataclasses import dataclass, field

from ...core.calls import CallRecord
from ...core.contract import dumps
from ...core.model import AgentCall, CallRequest
from .fields import Json, is_json_object

#: The name under which a question is stored if no call of the agent's stands behind it.
QUESTION = "approval"


@dataclass
class Call:
    position: int
    name: str
    #: The agent's ids for the call, and any of these:
    #: - `held`: the agent's next run goes on with the call.
    #: - `interrupt`: what that run must answer. `asked` keeps the interrupt's id afterwards.
    #: - `bare`: the call only carries a card, and is none of the agent's.
    #: - `stale`: the agent made the call before it had read the visitor's latest message.
    memo: Json
    #: Whether the agent runs this call itself, as far as is known so far.
    own: bool
    arguments: str = ""
    #: Whether the arguments came whole, in a list of messages. Streamed pieces are then ignored.
    listed: bool = False
    result: str | None = None
    failed: bool = False
    abandoned: bool = False
    card: Json | None = None
    withdrawn: str | None = None
    #: The stored call, if the agent's last run held this one.
    record: CallRecord | None = None
    told: AgentCall | None = field(default=None, repr=False)

    @classmethod
    def resumed(cls, position: int, record: CallRecord) -> "Call":
        memo = {k: v for k, v in (record.memo or {}).items() if k not in ("held", "interrupt")}
        # A bare question has done its work once the agent has the answer.
        result = "null" if memo.get("bare") else None
        arguments = dumps(record.arguments)
        return cls(position, record.name, memo, True, arguments, True, result, record=record)

    @property
    def has_ended(self) -> bool:
        """Whether the call ended between two runs, as it does when the visitor declines it."""
        return self.record is not None and not self.record.is_open

    @property
    def is_unanswered(self) -> bool:
        return self.result is None and not self.has_ended

    def is_like(self, name: str, args: object) -> bool:
        given = self.arguments or "{}"
        return name == self.name and is_json_object(given) and json.loads(given) == args

    def request(self) -> CallRequest:
        return CallRequest(self.name, self.arguments, memo=self.memo)

    def news(self) -> AgentCall:
        return AgentCall(
            self.position,
            self.name,
            self.arguments,
            dict(self.memo),
            self.result,
            self.failed,
            self.abandoned,
            self.record.id if self.record else None,
            self.card,
            self.withdrawn,
            is_question=self.name == QUESTION and "bare" in self.memo,
        )
