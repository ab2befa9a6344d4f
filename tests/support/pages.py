"""The SDK on plain CPython, with the test as its page and its frame."""

import asyncio
import json
from urllib.parse import urljoin

from pagehand import Chat
from pagehand._runtime.page import Page, Response


class MemoryPage(Page):
    url = "https://shop.example/cart/"

    def __init__(self):
        super().__init__()
        self.ready, self.cookies, self.attributes = False, {}, {}
        self.commands, self.errors, self.presumed, self.fetched = [], [], [], []
        #: What `fetch` returns, or raises.
        self.answer = Response(200, self.url, False, "{}")
        self.chat = Chat(self)

    def attach(self, connect, emit):
        self.connect, self.emit = connect, emit

    def command(self, name, *arguments):
        self.commands.append((name, *arguments))
        return super().command(name, *arguments)

    def state(self):
        return super().state() | {"ready": self.ready}

    def presume(self, *result):
        self.presumed.append(result)

    def log_error(self, text):
        self.errors.append(text)

    def cookie(self, name):
        return self.cookies.get(name)

    def attribute(self, selector, name):
        return next((value for part, value in self.attributes.items() if part in selector), None)

    def resolve(self, url):
        url = urljoin(self.url, url)
        return url, url.startswith("https://shop.example/")

    async def fetch(self, method, url, headers, body):
        self.fetched.append({"method": method, "url": url, "headers": headers, "body": body})
        if isinstance(self.answer, Exception):
            raise self.answer
        return self.answer


def strict(text):
    """JSON as a browser reads it."""

    def refuse(constant):
        raise AssertionError(f"{constant} is not JSON: {text}")

    return json.loads(text, parse_constant=refuse)


class Frame:
    """The other end of the SDK's port. `heard` is every message so far."""

    def __init__(self, page):
        self.heard, self._changed = [], asyncio.Event()
        self.send = page.connect(self._hear)

    def _hear(self, text):
        self.heard.append(strict(text))
        self._changed.set()

    def post(self, **message):
        self.send(json.dumps({"jsonrpc": "2.0", **message}))

    async def answer(self, id):
        async with asyncio.timeout(5):
            while not (found := [message for message in self.heard if message.get("id") == id]):
                self._changed.clear()
                await self._changed.wait()
        return found[0]


def call(page, name, arguments=None, **meta):
    """The state and the value of one call, through a port."""

    async def run():
        frame = Frame(page)
        params = {"name": name, "arguments": arguments, "_meta": {"pagehand": meta}}
        frame.post(id=1, method="tools/call", params=params)
        return (await frame.answer(1))["result"]

    result = asyncio.run(run())
    return result["_meta"]["pagehand"]["state"], strict(result["content"][0]["text"])
