"""Makes a tool of an operation, as `widget/web/page/operations/provider.js` hands it over."""

import inspect
from collections.abc import Mapping
from typing import Any
from urllib.parse import unquote

from .._contract.confirm import Confirm
from .._contract.declaration import Declaration
from .._contract.displays import File
from .._contract.errors import ArgumentError
from .._contract.json_data import plain
from .._contract.outcome import returned
from .._contract.refusals import SAFE_METHODS
from .._host.request import send
from .._runtime.page import Page
from .._runtime.tool import Arguments, Tool
from .._signature.call import Call
from .._signature.function import chosen_file
from .card import card
from .plan import FIELDS, Plan, body_of, path_of, query_of
from .records import is_record
from .results import fitted

# This much of the limit on a result is held back for wrapping it.
_WRAPPING_CHARS = len('{"result":}')


def operation_tool(page: Page, given: Mapping[str, Any], limit: int) -> Tool:
    """`given` has the declaration, the plan and the chat's strings. `limit` is for the result."""
    options = given["options"]
    # The server has written this declaration, so it needs no check.
    declaration = Declaration(
        given["name"],
        given["description"],
        given["parameters"],
        label=options["label"],
        read_only=options["readOnly"],
        files=tuple(options.get("files", ())),
    )
    operation = _Operation(page, declaration, given["plan"], given["strings"], limit)
    return Tool(declaration, {}, operation.run, preview=operation.preview)


class _Operation:
    def __init__(
        self, page: Page, tool: Declaration, plan: Plan, strings: Mapping[str, str], limit: int
    ) -> None:
        self._page, self._tool, self._plan = page, tool, plan
        self._strings, self._limit = strings, limit

    async def run(self, arguments: Arguments, call: Call) -> Any:
        plan = self._plan
        path, query = path_of(plan, arguments), query_of(plan, arguments)
        body = body_of(self._page, plan, arguments, self._files(call))
        address = f"{path}?{query}" if query else path
        value = await self._request(plan["method"], address, body, plan["returns"])
        if value in (None, "", b"") and plan["method"] not in SAFE_METHODS:
            return {"done": True}
        if isinstance(value, bytes):
            name = unquote(path.rstrip("/").rpartition("/")[2]).strip() or self._tool.name
            call.show(File(name, value, None if "*" in plan["mediaType"] else plan["mediaType"]))
            return {"file": name, "bytes": len(value)}
        # A record may have a field "error" of its own, as a job does. That is no failed call.
        is_data = isinstance(value, dict) and (is_record(value) or not value.get("error"))
        names = self._tool.parameters["properties"]
        value = fitted(value, arguments.get(FIELDS) or (), self._limit - _WRAPPING_CHARS, names)
        return {"result": value} if is_data and returned(value).state == "failed" else value

    async def preview(self, arguments: Arguments, call: Call) -> Confirm:
        path = path_of(self._plan, arguments)
        read = await self._request("GET", path, None, "json") if self._plan["readsFirst"] else None
        return card(self._plan, self._tool.label or "", arguments, read, self._strings)

    def _files(self, call: Call) -> dict[str, File]:
        optional = {file["name"]: None for file in self._tool.files if not file["required"]}
        try:
            names = (file["name"] for file in self._tool.files)
            chosen = {name: chosen_file(name, call._files.get(name), optional) for name in names}
        except ValueError as error:
            raise ArgumentError(str(error)) from None
        return {name: file for name, file in chosen.items() if isinstance(file, File)}

    async def _request(
        self, method: str, address: str, body: tuple[str, str | bytes] | None, returns: str
    ) -> Any:
        """Does what `pagehand.request` does, for a body that is encoded already."""
        return await send(self._page, method, address, None, body, await self._headers(), returns)

    async def _headers(self) -> dict[str, str]:
        made = self._page.api_headers() if self._page.api_headers else None
        if inspect.isawaitable(made):
            made = await made
        headers = plain(made, self._page.foreign) or {}
        if not isinstance(headers, dict):
            # The message leaves out the value, which may be a secret.
            raise TypeError(f"api_headers must return a dict; got {type(headers).__name__}.")
        return headers
