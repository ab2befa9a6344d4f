"""What a handler can know, say and show about the call it is serving."""

from collections.abc import Callable, Mapping
from typing import Any

from .._contract.rules import MAX_DISPLAYS


class Call:
    """One call of a tool. Give a handler a parameter with this type hint to receive it.

    The model does not see that parameter.

    Examples:
        ```python
        @chat.tool(read_only=True)
        async def list_orders(call: pagehand.Call) -> dict:
            '''Show the customer's orders.'''
            call.progress("Looking up your orders")
            orders = await pagehand.request("GET", "/api/orders")
            call.show(pagehand.Table(orders))
            return {"orders": len(orders)}
        ```
    """

    def __init__(
        self,
        id: str = "",
        report: Callable[[str], None] | None = None,
        *,
        _display: Callable[[str], None] | None = None,
        _files: Mapping[str, Any] | None = None,
    ) -> None:
        self.id: str = id
        """The call's id. It stays the same on a retry, so it serves as an idempotency key."""
        self._report, self._display = report, _display
        self._files = _files or {}
        self._shown = 0

    def progress(self, text: str) -> None:
        """Tell the visitor what the tool is doing, on its line in the chat.

        Args:
            text: A few words, which replace the last ones.
        """
        if self._report:
            self._report(str(text))

    def show(self, display: object) -> None:
        """Show the visitor something in the chat, at once.

        The server and the model learn only what kind of display it is, so return the figures that
        the model's answer needs.

        Args:
            display: A `Table`, `Chart`, `Cards` or `File`; a pandas or polars frame, which becomes
                a table; or a matplotlib figure or a Pillow image, which becomes a PNG.

        Raises:
            TypeError: It is none of those.
            ValueError: It is too large, or the call has already shown 10 displays.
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
