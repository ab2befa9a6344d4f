"""The operations that a site lists, as tools for the model and as plans for the page."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from ..core.calls import CallRecord
from ..core.contract import FIND_TOOLS, Declaration
from ..core.conversation import Message
from .briefs import brief, size_of
from .listing import Listing
from .reading.document import Json
from .reading.operations import Operation
from .search import MAX_FOUND, Search

#: An API within both of these is offered as it is. A larger one is searched.
MAX_OFFERED, OFFERED_CHARS = 20, 20_000
#: The room for the tools of one search, and for all those that a conversation has found.
SEARCH_CHARS, FOUND_CHARS = 14_000, 36_000
# Older searches are dropped beyond this many tools, since providers limit their number too.
_ENOUGH_FOUND = 24

_FIND = """\
Search the site's API for the tools that a task needs: to list, look up, create, change or delete \
the site's records. It has {count} tools, far more than you are shown, so search before you say \
that something cannot be done. The tools that it returns are added to yours; call them by name."""
_FIND_FOR_CODE = """ \
Those that show no card also work in run_python, as `await tools.NAME(**arguments)`, where their \
results are never cut short. Use that to count or compare many records."""
_QUERY = {
    "type": "string",
    "description": 'One task in plain English, such as "list the invoices by status". Or a '
    "tool's exact name, to see all of its arguments; add an argument's name to see it in full.",
}


class Catalog:
    """It never changes, so threads may share it. `core/operations.py` describes its methods."""

    def __init__(
        self,
        listing: Listing,
        everything: Sequence[Operation],
        base_path: str | None,
        index: Callable[[Sequence[Operation]], Search],
    ) -> None:
        """`everything` is all the file's operations. `index` is called only for a large API."""
        self._operations = {operation.name: operation for operation in listing.operations}
        self._reads, self._base_path = listing.reads, base_path
        # A GET that the site lists as a write may change something, so no card may run it.
        asking = self._operations.keys() - listing.reads
        self._readable = {
            o.route for o in everything if o.method == "GET" and o.is_plain and o.name not in asking
        }
        self._briefs = lru_cache(maxsize=256)(self._briefs_of)
        self._search = index(listing.operations) if self._is_large() else None

    def declaration(self, name: str) -> Declaration | None:
        if name == FIND_TOOLS and self._search:
            return self._finder(with_code=False)
        operation = self._operations.get(name)
        return self._declared(operation) if operation else None

    def offered(self, history: Sequence[Message], *, with_code: bool) -> list[Declaration]:
        if not self._search:
            return list(map(self._declared, self._operations.values()))
        tools, room = {FIND_TOOLS: self._finder(with_code)}, FOUND_CHARS
        for names, query in self._found(history):
            for tool in self._briefs(names, query):
                if tool.name not in tools and (room := room - size_of(tool)) >= 0:
                    tools[tool.name] = tool
            if room < 0 or len(tools) > _ENOUGH_FOUND:
                break
        return list(tools.values())

    def find(self, query: str) -> list[str]:
        # A name such as "search" is also a plain word, so it counts only if it stands alone.
        terms = re.findall(r"\w+", query, re.ASCII)
        named = [
            term
            for term in terms
            if term in self._operations and (len(terms) == 1 or re.search(".[_A-Z]", term))
        ]
        if named:
            return list(dict.fromkeys(named))[:MAX_FOUND]
        if self._search and query.strip():
            return [operation.name for operation in self._search.find(query)]
        return list(self._operations)[: MAX_FOUND if self._search else MAX_OFFERED]

    def for_page(self, name: str) -> Json | None:
        if (operation := self._operations.get(name)) is None:
            return None
        tool, plan = self._declared(operation), json.loads(operation.plan)
        base = operation.base_path if self._base_path is None else self._base_path
        plan |= {"method": operation.method, "base": base, "path": operation.path}
        plan["readsFirst"] = self._reads_first(operation, plan)
        about = {"name": name, "description": tool.description, "parameters": tool.parameters}
        return {**about, "options": tool.options(), "plan": plan}

    def _is_large(self) -> bool:
        tools = map(self._declared, self._operations.values())
        return len(self._operations) > MAX_OFFERED or sum(map(size_of, tools)) > OFFERED_CHARS

    def _finder(self, with_code: bool) -> Declaration:
        return Declaration(
            FIND_TOOLS,
            _FIND.format(count=len(self._operations)) + _FIND_FOR_CODE * with_code,
            {"type": "object", "properties": {"query": _QUERY}, "required": ["query"]},
            label="Looking for a way to do this",
            read_only=True,
        )

    def _declared(self, operation: Operation) -> Declaration:
        plan, is_read = json.loads(operation.plan), operation.name in self._reads
        files = tuple(plan["files"])
        preview = not is_read and (
            operation.method == "DELETE" or self._reads_first(operation, plan)
        )
        lines = [
            f"{operation.method} {operation.path}: {operation.label}",
            operation.description,
            f"Returns {operation.sketch}" if is_read and operation.sketch else "",
        ]
        return Declaration(
            operation.name,
            "\n".join(filter(None, lines)),
            json.loads(operation.schema),
            label=operation.label,
            read_only=is_read,
            confirm=True if files or preview else None,
            files=files,
            preview=preview,
        )

    def _reads_first(self, operation: Operation, plan: Json) -> bool:
        """Whether the card can show the record that the operation changes or deletes."""
        # A list in the body names many records, and the path's GET would return none of them.
        is_bulk = bool(plan["body"] and plan["body"]["isList"])
        changes = operation.method in ("PUT", "PATCH", "DELETE")
        return changes and not is_bulk and operation.route in self._readable

    def _found(self, history: Sequence[Message]) -> Iterator[tuple[tuple[str, ...], str]]:
        """Yields the names that each search found, with its query, and then each one called.

        The history is the only record of these, so every replica offers the same tools.
        """
        calls = [call for message in history for call in message.calls if not call.by_agent][::-1]
        for call in calls:
            if call.name == FIND_TOOLS and (names := self._listed_in(call)):
                yield names, str(call.arguments.get("query"))
        for call in calls:
            if call.name in self._operations:
                yield (call.name,), ""

    def _listed_in(self, search: CallRecord) -> tuple[str, ...]:
        """Returns the names in a search's result, less any that the config has since dropped."""
        match json.loads(search.result or "null"):
            case {"tools": [*found]}:
                names = (str(tool.get("name")) for tool in found if isinstance(tool, dict))
                return tuple(name for name in names if name in self._operations)[:MAX_FOUND]
        return ()

    def _briefs_of(self, names: tuple[str, ...], query: str) -> list[Declaration]:
        """Shares a search's room out. The best gets the most, and also what the others leave."""
        room = SEARCH_CHARS if query else SEARCH_CHARS // 4
        tools: list[Declaration] = []
        for rank in reversed(range(len(names))):
            share = room // (rank + 2) if rank else room
            tools.append(brief(self._declared(self._operations[names[rank]]), query, share))
            room -= size_of(tools[-1])
        return tools[::-1]
