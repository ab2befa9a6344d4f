"""Tracks which call the running code belongs to, including tasks that a handler has started."""

from contextvars import ContextVar
from dataclasses import dataclass


@dataclass
class Running:
    read_only: bool
    #: Whether the write raised before it had changed anything, and so was reported as failed.
    changed_nothing: bool = False


running: ContextVar[Running | None] = ContextVar("pagehand_running", default=None)


def in_read() -> bool:
    call = running.get()
    return call is not None and call.read_only
