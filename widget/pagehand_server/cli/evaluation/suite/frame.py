"""Takes the chat frame's place: it uses the server's own routes, with no HTTP in between."""

import json
import pkgutil
import secrets
from typing import Any

from ....core.contract import dumps
from ....core.conversation import Conversation
from ....core.errors import ModelFailure, Refusal
from ....core.routes import ROUTES, Incoming, Json
from ....core.run import Run
from ....core.usage import Usage
from ....service.assistant import Assistant
from ....service.visit import Visit

_TAB = "eval"


class _Unmetered(Visit):
    """A suite is no visitor, so the site's daily quotas must not end it halfway."""

    async def charge(
        self, site: str, tokens: int, *, check: bool, usage: Usage | None = None
    ) -> None:
        pass


class Frame:
    """One conversation. A request that the server turns down raises Refusal."""

    def __init__(self, assistant: Assistant, site: str, user: str | None) -> None:
        self._assistant, self._site, self._user = assistant, site, user
        self._token, self._conversation = assistant.store.create(site, user)
        #: What the page's console would have been told.
        self.warnings: list[str] = []
        #: The names of the page's and the articles' tools, in any run so far.
        self.offered: set[str] = set()

    def conversation(self) -> Conversation:
        """Returns the conversation as it is stored, which has more than a frame is shown."""
        return self._assistant.store.change(self._token, lambda conversation: None)[0]

    async def run(self, message: str | None, tools: list[Json], context: list[Json]) -> None:
        """Sends a message, or goes on with the turn. Raises ModelFailure if the model fails."""
        said = {"id": secrets.token_hex(8), "role": "user", "content": message}
        ids = {"threadId": self._conversation.id, "runId": secrets.token_hex(8)}
        body = {**ids, "messages": [said] if message else [], "tools": tools, "context": context}
        run: Run = await self._request("runs", body)
        self.offered.update(run.offer.tools)
        events = [event async for event in run.events()]
        self.warnings += [event["value"] for event in events if event.get("name") == "warning"]
        if (end := events[-1])["type"] == "RUN_FINISHED":
            return
        if end.get("code") == "too_many_steps":
            raise Refusal(429, end["code"], end["message"])
        raise ModelFailure("the log above says why.")

    async def claim(self, id: str, *, approved: bool, edited: Json | None = None) -> bool:
        arguments = None if edited is None else dumps(edited)
        return await self.post(id, "claim", claimant=_TAB, approved=approved, arguments=arguments)

    async def post(self, id: str, action: str, /, **body: Any) -> bool:
        """Acts on a call, and returns whether the server accepted that."""
        return bool((await self._request(f"calls/{{id}}/{action}", body, id))["accepted"])

    def operation(self, name: str) -> Json | None:
        """Returns what the page needs to run an operation of the site's API, if there is one."""
        operations = self._assistant.operations(self._site)
        if not operations or not (operation := operations.for_page(name)):
            return None
        strings = json.loads(pkgutil.get_data("pagehand_server", "strings/en.json") or "")
        return operation | {"strings": strings}

    async def _request(self, path: str, body: Json, call_id: str = "") -> Any:
        visit = _Unmetered(self._assistant, "127.0.0.1")
        visit.site_key = self._site
        request = Incoming(visit, self._token, _TAB, body, call_id, self._user, self._site)
        return await ROUTES[path].handler(request)
