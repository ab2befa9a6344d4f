"""What a handler can know and say about the call it is serving."""

from collections.abc import Callable


class Call:
    """One call of a tool. Give a handler a `call: pagehand.Call` parameter to receive it."""

    def __init__(self, id: str = "", report: Callable[[str], None] | None = None) -> None:
        #: Minted by the server and the same on a retry, so it serves as an idempotency key.
        self.id = id
        self._report = report

    def progress(self, text: str) -> None:
        """Show `text` in the chat's activity line."""
        if self._report:
            self._report(str(text))

    def __repr__(self) -> str:
        return f"Call(id={self.id!r})"
