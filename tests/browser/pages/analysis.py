from dataclasses import dataclass
from datetime import date

import js

import pagehand

chat = pagehand.init(built_in_tools={"analysis": True, "navigate": True}, mask_errors=True)
SECRET = "of the page's interpreter"


@dataclass
class Row:
    id: int
    day: date


@chat.tool(read_only=True)
def rows(count: int) -> list[Row]:
    """List rows."""
    return [Row(2**62 + id, date(2025, 1, 2)) for id in range(count)]


@chat.tool(read_only=True)
def endless():
    """Yield without end."""
    while True:
        yield "x" * 1_000_000


@chat.tool(read_only=True)
def table(call: pagehand.Call):
    """Show a table."""
    call.show(pagehand.Table([{"from": "the tool"}]))
    return "shown"


@chat.tool(read_only=True)
def broken():
    """Raise."""
    raise RuntimeError(SECRET)


@chat.tool(confirm=False)
def write():
    """Write."""
    js.ran.push("write")


@chat.tool(read_only=True)
def upload(file: pagehand.File):
    """Take a file."""
    js.ran.push("upload")
