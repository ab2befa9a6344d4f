"""Small OpenAPI files, and a page that makes their requests without a browser."""

import asyncio
import json
from dataclasses import dataclass
from urllib.parse import urljoin

from pagehand import Call
from pagehand._contract.displays import encode
from pagehand._operations.tool import operation_tool
from pagehand._runtime.page import Page, Response
from pagehand_server.core.config import Api
from pagehand_server.openapi.catalog import Catalog
from pagehand_server.openapi.listing import list_operations
from pagehand_server.openapi.reading.operations import read_operations
from support.shared import ROOT

STRINGS = json.loads((ROOT / "widget/pagehand_server/strings/en.json").read_bytes())
TEXT, INTEGER = {"type": "string"}, {"type": "integer"}


def document(paths, schemas=None, **more):
    return {"openapi": "3.0.3", "paths": paths, "components": {"schemas": schemas or {}}, **more}


def operation(id, *parameters, body=None, media="application/json", **more):
    given = {"operationId": id, "parameters": list(parameters), **more}
    if body is not None:
        given["requestBody"] = {"required": True, "content": {media: {"schema": body}}}
    return given


def parameter(name, schema=TEXT, place="query", **more):
    return {"name": name, "in": place, "schema": schema, **more}


def record(required=(), **fields):
    return {"type": "object", "properties": fields, "required": list(required)}


def ref(name):
    return {"$ref": f"#/components/schemas/{name}"}


def returning(schema, media="application/json"):
    return {"responses": {"200": {"content": {media: {"schema": schema}}}}}


def read(file):
    """The operations of a file, given as data or as bytes, by name."""
    data = file if isinstance(file, bytes) else json.dumps(file).encode()
    return {found.name: found for found in read_operations(data, "api.yaml")}


def catalog(file, reads=None, writes=None, base_path=None):
    """Lists every operation, unless told which. It cannot be searched."""
    operations = list(read(file).values())
    if reads is None and writes is None:
        reads = [o.name for o in operations if o.method == "GET"]
        writes = [o.name for o in operations if o.method != "GET"]
    api = Api(openapi="api.yaml", reads=reads or [], writes=writes or [])
    return Catalog(list_operations(operations, api, "api"), operations, base_path, lambda _: None)


def warehouse():
    """An API too large to offer whole. Listing its devices takes 200 filters."""
    kinds = ("device", "invoice", "power panel", "rack", "customer", "secret")
    variants = ("", "__in", "__gt", "__lt", "__icontains")
    about = "Keeps only the records whose field has this value."
    filters = [
        parameter(f"field{n}{variant}", description=about)
        for n in range(40)
        for variant in variants
    ]
    paths = {}
    for kind in kinds:
        name, path = f"{kind.replace(' ', '_')}s", f"/api/{kind.replace(' ', '-')}s/"
        id, fields = parameter("id", INTEGER, "path"), record(name=TEXT, status=TEXT)
        paging = [parameter("limit", INTEGER), parameter("status"), *filters]
        paths[path] = {
            "get": operation(f"{name}_list", *paging, summary=f"List the {kind}s"),
            "post": operation(f"{name}_create", body=fields, summary=f"Create a {kind}"),
        }
        paths[path + "{id}/"] = {
            "get": operation(f"{name}_retrieve", id, summary=f"Get a {kind}"),
            "patch": operation(f"{name}_update", id, body=fields, summary=f"Change a {kind}"),
            "delete": operation(f"{name}_destroy", id, summary=f"Delete a {kind}"),
        }
    return document(paths)


@dataclass
class Sent:
    method: str
    path: str
    headers: dict
    body: object


class ApiPage(Page):
    """Runs a catalog's operations as the page does. Every request is answered with `answer`."""

    def __init__(self, listed, answer=None, status=200):
        super().__init__()
        self.catalog = catalog(listed) if isinstance(listed, dict | bytes) else listed
        self.answer, self.status, self.sent, self.shown = answer, status, [], []

    def resolve(self, url):
        return urljoin(self.url, url), True

    async def fetch(self, method, url, headers, body):
        self.sent.append(Sent(method, url.removeprefix("http://localhost"), headers, body))
        if isinstance(self.answer, bytes):
            return Response(self.status, url, False, "", content=self.answer)
        text = "" if self.answer is None else json.dumps(self.answer)
        return Response(self.status, url, False, text)

    def call(self, name, arguments=None, limit=4000, files=None):
        tool, arguments = self._tool(name, limit), arguments or {}
        tool.check_for(arguments)()
        return asyncio.run(tool.run(arguments, Call(_files=files, _display=self.shown.append)))

    def request(self, name, arguments=None, **options):
        self.call(name, arguments, **options)
        return self.sent[-1]

    def card(self, name, arguments):
        """The card's question, the rows of its table, and whether it is dangerous."""
        made = asyncio.run(self._tool(name, 4000).preview(arguments, Call()))
        return made.question, made.show and json.loads(encode(made.show))["rows"], made.danger

    def _tool(self, name, limit):
        given = json.loads(json.dumps(self.catalog.for_page(name)))
        return operation_tool(self, given | {"strings": STRINGS}, limit)
