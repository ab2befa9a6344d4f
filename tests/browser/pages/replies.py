"""Writes with no preview, whose arguments are of every kind that a card must show and edit."""

from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Literal

import pagehand

chat = pagehand.get_instance()


@dataclass
class Reply:
    ticket: int
    body: str
    cc: list[str]

    def __post_init__(self):
        if "damn" in self.body:
            raise ValueError("Please keep it polite.")


@chat.tool(confirm="Post on ticket {reply.ticket}, due {due_date}?")
def post_reply(
    reply: Reply,
    due_date: date,
    subject: str,
    call_at: datetime,
    refund: Decimal,
    is_public: bool,
    priority: Literal["low", "high"] | None = "low",
    signature: str = "Support",
):
    """Post a reply."""
    return [reply, subject, call_at.isoformat(), str(refund), priority, signature]
