"""The tools of test_python.py."""

import asyncio
import contextlib
import dataclasses
import datetime
import decimal
import enum
import json
import re
import time
import uuid
from time import sleep

import js
from pyodide.ffi import create_proxy, run_sync
from pyscript import fetch

import pagehand

chat = pagehand.get_instance()
SECRET = "a constant that stays in the page"


class Size(enum.Enum):
    SMALL = "s"
    LARGE = "l"


@dataclasses.dataclass
class Line:
    size: Size
    price: decimal.Decimal
    tags: set[str]


@chat.tool(read_only=True)
def typed(line: Line, on: datetime.date, id: uuid.UUID, note: str | None = None):
    """Give the arguments back."""
    kinds = [type(value).__name__ for value in (line, line.size, line.price, on, id, note)]
    return {"kinds": kinds, "values": [line, on, id], "length": len(SECRET)}


@chat.tool(read_only=True)
async def plain_fetch():
    """Ask the site who the visitor is."""
    return {"me": await fetch("/api/me").json(), "cookies": js.document.cookie}


@chat.tool(confirm=False)
async def request(method: str, path: str, params: dict | None = None, body: dict | None = None):
    """Call the site's API."""
    return await pagehand.request(method, path, params=params, json=body)


async def spin():
    while True:
        pass


@chat.tool(read_only=True, timeout=0.3)
async def stuck(how: str):
    """Never return."""
    if how == "loop after await":
        await asyncio.sleep(0.01)
    elif how == "time.sleep":
        time.sleep(600)
    elif how == "imported sleep":
        sleep(600)
    elif how == "regex":
        re.match(r"(a+)+$", "a" * 60 + "b")
    elif how == "child task":
        await asyncio.gather(spin())
    elif how == "loop after cancellation":
        with contextlib.suppress(asyncio.CancelledError):
            await asyncio.sleep(600)
    while True:
        with contextlib.suppress(Exception):
            time.sleep(0.01 if how == "polling" else 0)


@chat.tool(timeout=0.3, confirm=False)
def stuck_write():
    """Never return, and never yield."""
    while True:
        pass


@chat.tool(read_only=True)
def nap():
    """Sleep within the time."""
    time.sleep(0.2)
    return "rested"


arrived = asyncio.Barrier(2)


@chat.tool(read_only=True, timeout=10)
async def meet(name: str):
    """Block until another call has come, then go on as the same task."""
    task = asyncio.current_task()
    run_sync(arrived.wait())
    await asyncio.sleep(0)
    return [name, task is asyncio.current_task()]


@chat.tool(read_only=True)
def doze(call: pagehand.Call):
    """Sleep until stopped."""
    call.progress("Dozing")
    try:
        time.sleep(600)
    finally:
        js.console.log("Woken")


@chat.tool(read_only=True)
def leave():
    """Exit, as a script would."""
    raise SystemExit("Bye")


chat.register_tool(
    name="coded",
    description="Take a code. Only the page checks its pattern.",
    parameters={
        "type": "object",
        "properties": {"code": {"type": "string", "pattern": "^[A-Z]+$"}},
    },
    confirm=False,
    handler=lambda arguments: "ran",
)


async def run(source):
    scope = {"chat": chat, "pagehand": pagehand, "js": js, "json": json}
    exec(source, scope)
    return json.dumps(scope.get("result"))


js.python = create_proxy(run)
