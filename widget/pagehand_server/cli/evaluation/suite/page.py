"""A case's page: the site's tools in `pagehand.testing`, asked as the browser's host asks them."""

import base64
import copy
import json
import runpy
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pagehand
from pagehand.testing import FakePage, _Unrouted, load

from ....core.config import Site
from ....core.contract import dumps, plain
from ....core.errors import SetupError
from .cases import Case

Json = dict[str, Any]


class Unfaked(Exception):
    """A tool asked the site for something that the case does not answer, or a fake raised."""


@dataclass(frozen=True)
class Asked:
    """A call, as the page is given it."""

    id: str
    name: str
    arguments: Json
    files: Mapping[str, Path] = field(default_factory=dict)
    #: The plan of the request, if the tool is an operation of the site's API.
    operation: Json | None = None


class Page:
    def __init__(self, tools: Path, site: Site, case: Case) -> None:
        """Runs the file of tools in a new page. Raises SetupError if that fails."""
        self._described = case.page
        try:
            # The fakes run again for each page, so that no case sees what another has changed.
            fakes = runpy.run_path(str(case.fakes)) if case.fakes else {}
        except Exception as error:
            raise SetupError(f"{case.fakes} raised {type(error).__name__}: {error}") from None
        try:
            self._page: FakePage = load(
                tools,
                api=fakes.get("api", {}) | case.api,
                js=fakes.get("js", {}) | copy.deepcopy(case.js),
                url=case.page.get("url", "/"),
                cookies=case.cookies,
                timeout=site.timeout,
                max_result_chars=site.max_result_chars,
                max_tools=site.max_tools,
            )
        except (Exception, SystemExit) as error:
            raise SetupError(
                f'{tools} did not load for the case "{case.name}". {_explained(error)}'
            ) from None

    def close(self) -> None:
        self._page.close()

    def tools(self) -> list[Json]:
        """Returns the tools that the page has now, as a run offers them."""
        return [
            {
                "name": tool["name"],
                "description": tool["description"],
                "parameters": tool["inputSchema"],
                "metadata": tool["_meta"],
            }
            for tool in self._request("tools/list", {})[0]["tools"]
        ]

    def context(self) -> list[dict[str, str]]:
        """Returns a run's context: the page, and what the file has given to `set_context`."""
        try:
            given = {"page": {**self._described, "url": self._page.url}, "site": self._page.context}
            return [
                {"description": name, "value": dumps(plain(value))}
                for name, value in given.items()
                if value is not None
            ]
        except Exception as error:
            raise Unfaked(f"The page's context could not be made. {_explained(error)}") from None

    def run(self, call: Asked, *, check_only: bool = False) -> Json:
        """Runs a call, or only checks its arguments, and returns the report for the server."""
        result, displays = self._ask("tools/call", call, checkOnly=check_only)
        kinds = [display["kind"] for display in displays] or None
        report = {"result": result["content"][0]["text"], "displays": kinds}
        return report | dict(result["_meta"]["pagehand"])

    def preview(self, call: Asked) -> Json:
        """Returns a call's `preview`, or else its `refusal` or `fault`."""
        answer, _ = self._ask("pagehand/preview", call)
        if display := answer.get("preview", {}).get("display"):
            answer["preview"]["display"] = json.loads(display)
        return answer

    def _ask(self, method: str, call: Asked, **settings: object) -> tuple[Json, list[Json]]:
        files = {name: _sent(path) for name, path in call.files.items()}
        ours = {"callId": call.id, "files": files, **self._page._limits, **settings}
        if call.operation:
            ours["operation"] = call.operation
        params = {"name": call.name, "arguments": call.arguments, "_meta": {"pagehand": ours}}
        return self._request(method, params)

    def _request(self, method: str, params: Json) -> tuple[Json, list[Json]]:
        try:
            answer, _, displays = self._page._request(method, params)
        except Exception as error:
            raise Unfaked(_explained(error)) from None
        return answer, displays


def _sent(path: Path) -> dict[str, str]:
    file = pagehand.File(path.name, path.read_bytes())
    return {"name": file.name, "type": file.type, "data": base64.b64encode(file.data).decode()}


def _explained(error: BaseException) -> str:
    if isinstance(error, _Unrouted):
        return f'Nothing answers "{error.route}". Give its answer under `api`.'
    return f"{type(error).__name__}: {error}"
