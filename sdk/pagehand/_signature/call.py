"""What a handler can know, say and show about the call it is serving."""

from collections.abc import Callable, Mapping
from typing import Any

from .._contract.rules import MAX_DISPLAYS


class Call:
    """One call of a tool. Give a handler a `call: pagehand.Call` parameter to receive it."""

    def __init__(
        self,
        id: str = "",
        report: Callable[[str], None] | None = None,
        *,
        _display: Callable[[str], None] | None = None,
        _files: Mapping[str, Any] | None = None,
    ) -> None:
        #: Minted by the server and the same on a retry, so it serves as an idempotency key.
        self.id = id
        self._report, self._display = report, _display
        self._files = _files or {}
        self._shown = 0

    def progress(self, text: str) -> None:
        """Show `text` in the chat's activity line."""
        if self._report:
            self._report(str(text))

    def show(self, display: object) -> None:
        """Show the visitor a Table, Chart, Cards or File, a data frame, a figure or an image.

        It goes to the chat alone: the server and the model learn only its kind.
        """
        from .._contract.displays import encode

        if self._shown >= MAX_DISPLAYS:
            raise ValueError(f"A call can show at most {MAX_DISPLAYS} displays.")
        encoded = encode(display)
        self._shown += 1
        if self._display:
            self._display(encoded)

    def __repr__(self) -> str:
        return f"Call(id={self.id!r})"
