"""Tools for the tests of the inspector, of WebMCP and of the MCP client."""

import asyncio

import js

import pagehand

chat = pagehand.init(built_in_tools={"navigate": True})


@chat.tool(read_only=True)
def repeat(text: str, times: int = 1, loud: bool = False) -> list[str]:
    """Repeat a text."""
    return [text.upper() if loud else text] * times


def private_ledger():
    raise LookupError("No such account")


@chat.tool(read_only=True)
def broken() -> None:
    """Raise."""
    private_ledger()


@chat.tool(read_only=True, timeout=0.2)
def spin() -> None:
    """Never return."""
    while True:
        pass


@chat.tool(confirm="Cancel order {order_id}?", label="Cancelling")
def cancel_order(order_id: str, call: pagehand.Call) -> str:
    """Cancel an order."""
    js.trace.push(f"cancel {order_id}")
    return call.id


@chat.tool(confirm=False)
async def save(tag: str, call: pagehand.Call) -> str:
    """Write, once the test lets it."""
    js.trace.push(f"start {tag}")
    call.progress("Saving")
    try:
        await js.gate
    except asyncio.CancelledError:
        js.trace.push(f"stopped {tag}")
        raise
    js.trace.push(f"end {tag}")
    return tag


def add_later():
    chat.register_tool(
        name="later", description="Registered later.", confirm=False, handler=lambda: "late"
    )


js.addLater = add_later
