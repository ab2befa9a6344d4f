"""The Python tools of test_contract.py. contract.js has the same ones."""

import asyncio
import json

import js
from pyodide.ffi import create_proxy, to_js

import pagehand

chat = pagehand.get_instance()
ANYTHING = {"type": "object"}
js.trace = js.Array.new()


def add(name, handler, **options):
    fields = {"description": f"The {name} tool.", "parameters": ANYTHING, "confirm": False}
    chat.register_tool(name=name, handler=handler, **(fields | options))


def fail(arguments):
    raise ValueError(arguments["message"])


def circular(arguments):
    value = []
    value.append(value)
    return value


async def wait(arguments, call):
    js.trace.push(f"start {arguments.get('tag')}")
    call.progress("Halfway there")
    try:
        await asyncio.sleep(arguments["seconds"])
    except asyncio.CancelledError:
        js.trace.push("cancelled")
        raise
    js.trace.push(f"end {arguments.get('tag')}")
    return call.id


def order(arguments):
    js.trace.push("ordered")
    return "ordered"


def by_xhr(method, path):
    request = js.XMLHttpRequest.new()
    request.open(method, path, False)
    request.send()


SENDERS = {
    "fetch": lambda method, path: js.fetch(path, to_js({"method": method})),
    "request": pagehand.request,
    "xhr": by_xhr,
}


async def send(arguments):
    if sending := SENDERS[arguments["by"]](arguments["method"], arguments["path"]):
        await sending
    if "error" in arguments:
        return {"error": arguments["error"]}
    raise ValueError("No receipt")


QUANTITY = {
    "type": "object",
    "properties": {"quantity": {"type": "integer", "minimum": 1}},
    "required": ["quantity"],
}
add("echo", lambda arguments: arguments.get("value"), read_only=True)
add("fail", fail)
add("send", send, confirm=False)
add("search", send, read_only=True)
add("circular", circular)
add("not_a_number", lambda arguments: [1, float("nan"), -float("inf")])
add("checked_echo", lambda arguments: arguments["value"], confirm=True)
add("element", lambda arguments: js.document.body)
add("promise", lambda arguments: js.Promise.resolve(js.JSON.parse('{"a": [1, null]}')))
add("many", lambda arguments: [{"n": n, "text": "x" * 50} for n in range(arguments["count"])])
add("read", wait, read_only=True, label="Reading slowly")
add("write", wait)
add("hasty_read", wait, read_only=True, timeout=0.2)
add("hasty_write", wait, timeout=0.2)
add("order", order, parameters=QUANTITY)
add("guarded", order, parameters=QUANTITY, confirm="Order {quantity} more?")


def register(text):
    definition = json.loads(text)
    if "returns" in definition:
        value = definition.pop("returns")
        definition["execute"] = lambda arguments: value
    try:
        chat.registerTool(definition)
    except ValueError as error:
        return str(error)
    return ""


def register_again():
    for definition in chat.getRegisteredTools():
        chat.registerTool(definition)
    return json.dumps([definition["name"] for definition in chat.get_registered_tools()])


js.register = create_proxy(register)
js.unregister = create_proxy(chat.unregisterTool)
js.registerAgain = create_proxy(register_again)
js.mask = create_proxy(lambda on: pagehand.init(mask_errors=on) and None)

calls = []
chat.on("call", calls.append)
js.heard = create_proxy(lambda: f"{calls[-1]['arguments']['value']} {calls[-1]['result']}")
