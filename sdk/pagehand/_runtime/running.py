"""Which call the running code belongs to. Tasks that a handler starts belong to its call."""

from contextvars import ContextVar
from dataclasses import dataclass


@dataclass
class Running:
    read_only: bool
    #: The write broke off, and was reported as failed because it had changed nothing.
    changed_nothing: bool = False


running: ContextVar[Running | None] = ContextVar("pagehand_running", default=None)


def in_read() -> bool:
    call = running.get()
    return call is not None and call.read_only
