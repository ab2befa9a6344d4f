"""Speaks to the server as the chat frame does. docs/protocol.md describes the routes."""

import copy
import json
import uuid
from dataclasses import dataclass


class Refused(Exception):
    def __init__(self, response):
        body = json.loads(response.read())
        super().__init__(f"{response.status_code} {body['code']}: {body['error']}")
        self.status, self.code, self.message = response.status_code, body["code"], body["error"]


def tool(name, parameters=None, description="A tool.", **options):
    """A tool in AG-UI's shape. `options` are as on the wire: readOnly, confirm, timeout, label."""
    return {
        "name": name,
        "description": description,
        "parameters": parameters or {"type": "object", "properties": {}},
        "metadata": {"pagehand": options},
    }


def question(text, id=None):
    return {"id": id or uuid.uuid4().hex, "role": "user", "content": text}


@dataclass
class Run:
    events: list[dict]

    def of(self, kind):
        return [event for event in self.events if event["type"] == kind]

    @property
    def text(self):
        return "".join(event["delta"] for event in self.of("TEXT_MESSAGE_CONTENT"))

    @property
    def error(self):
        """The RUN_ERROR event, if there was one."""
        return next(iter(self.of("RUN_ERROR")), None)

    @property
    def warnings(self):
        return [event["value"] for event in self.of("CUSTOM") if event["name"] == "warning"]

    @property
    def snapshot(self):
        return self.of("STATE_SNAPSHOT")[-1]["snapshot"]

    @property
    def pending(self):
        """The ids of the calls that the run ended to wait for."""
        return self.of("RUN_FINISHED")[0]["outcome"].get("pendingToolCallIds", [])


class Client:
    """One conversation. Any request that the server turns down raises Refused.

    `http` is an `httpx2.Client` with a `base_url`, or Starlette's `TestClient`. Other keywords go
    into the request that creates the conversation.
    """

    #: The tab that it names, if any.
    tab = None

    def __init__(self, http, site="shop", tools=(), **creation):
        self.http, self.tools, self.token = http, list(tools), None
        created = self.request("POST", "conversations", {"site": site, **creation})
        self.token, self.id = created["token"], created["snapshot"]["id"]

    @property
    def headers(self):
        named = {} if self.tab is None else {"Pagehand-Tab": self.tab}
        return named | ({"Authorization": f"Bearer {self.token}"} if self.token else {})

    def in_tab(self, tab):
        """The same conversation, from a tab of this name."""
        other = copy.copy(self)
        other.tab = tab
        return other

    def request(self, method, path, body=None):
        content = None if body is None else json.dumps(body)
        return _checked(self.http.request(method, f"/api/{path}", **self._sent(content))).json()

    def input(self, *messages, **fields):
        """A RunAgentInput. `fields` are as on the wire, such as `forwardedProps`."""
        ids = {"threadId": self.id, "runId": uuid.uuid4().hex}
        return {**ids, "messages": list(messages), "tools": self.tools, **fields}

    def events(self, *messages, **fields):
        """A run's events as they come. Closing the generator hangs up."""
        sent = self._sent(json.dumps(self.input(*messages, **fields)))
        with self.http.stream("POST", "/api/runs", **sent) as response:
            rest = b""
            # Not `iter_lines`, which also breaks at characters that JSON leaves unescaped.
            for chunk in _checked(response).iter_bytes():
                *lines, rest = (rest + chunk).split(b"\n")
                yield from (json.loads(line[5:]) for line in lines if line.startswith(b"data:"))

    def run(self, *messages, **fields):
        """With no message, this resumes a paused turn."""
        return Run(list(self.events(*messages, **fields)))

    def ask(self, text, **fields):
        return self.run(question(text), **fields)

    def retry(self):
        return self.run(forwardedProps={"retry": True})

    def stop(self):
        return self.request("POST", "conversation/stop", {})

    def snapshot(self):
        return self.request("GET", "conversation")

    def calls(self):
        return [call for message in self.snapshot()["messages"] for call in message["calls"]]

    def states(self):
        return [call["state"] for call in self.calls()]

    # Each of these returns whether the server accepted it.

    def take(self, gone):
        return self.request("POST", "conversation/take", {"from": gone})["accepted"]

    def claim(self, id, claimant="frame", approved=False):
        return self._act(id, "claim", claimant=claimant, approved=approved)

    def decline(self, id):
        return self._act(id, "decline")

    def abandon(self, id):
        return self._act(id, "abandon")

    def report(self, id, value, state="succeeded"):
        return self._act(id, "result", state=state, result=json.dumps(value))

    def complete(self, id, value):
        return self.claim(id) and self.report(id, value)

    def _act(self, id, action, **body):
        return self.request("POST", f"calls/{id}/{action}", body)["accepted"]

    def _sent(self, content):
        return {"content": content, "headers": {"Content-Type": "application/json", **self.headers}}


def _checked(response):
    if response.is_error:
        raise Refused(response)
    return response
