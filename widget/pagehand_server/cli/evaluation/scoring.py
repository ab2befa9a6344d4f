"""Puts a case to a model, and judges what it chose."""

import re
from dataclasses import dataclass
from typing import Any

from ...core.config import Site
from ...core.context import Context
from ...core.contract import ArgumentError
from ...core.conversation import Message
from ...core.model import CallRequest, Model, Prompt, StepEnd
from ...core.prompt import instructions
from ...core.text import storable
from ...models.basic.model import intention
from .cases import Case


@dataclass(frozen=True)
class Answer:
    case: Case
    tool: str | None
    #: None where there is no tool, or the model wrote something other than a JSON object.
    arguments: dict[str, Any] | None

    @property
    def right_tool(self) -> bool:
        return self.tool == (self.case.expected.name if self.case.expected else None)

    @property
    def right_call(self) -> bool:
        expected = self.case.expected
        return self.right_tool and (not expected or _same(self.arguments, expected.arguments))


async def ask(model: Model, case: Case) -> Answer:
    """Returns the model's first choice of tool and arguments for a case, and runs nothing.

    The choice counts even if the model would ask the visitor for a value first.
    """
    site = Site(origins=["https://site.example"], instructions=storable(case.system))
    history = [Message("question", "user", storable(case.question), 0)]
    prompt = Prompt(instructions(site, Context()), history, case.tools)
    *events, end = [event async for event in model.step(prompt)]
    if isinstance(end, StepEnd) and (intended := intention(end)):
        return Answer(case, *intended)
    if not (call := next((event for event in events if isinstance(event, CallRequest)), None)):
        return Answer(case, None, None)
    try:
        return Answer(case, call.name, call.parsed())
    except ArgumentError:
        return Answer(case, call.name, None)


def _same(value: Any, allowed: Any) -> bool:
    if isinstance(allowed, dict):
        return (
            isinstance(value, dict)
            and value.keys() <= allowed.keys()
            and all(_allows(values, value, key) for key, values in allowed.items())
        )
    if isinstance(allowed, list):
        same_length = isinstance(value, list) and len(value) == len(allowed)
        return same_length and all(map(_same, value, allowed))
    if isinstance(allowed, str):
        return isinstance(value, str) and _plain(value) == _plain(allowed)
    return bool(value == allowed) and isinstance(value, bool) == isinstance(allowed, bool)


def _allows(values: Any, given: dict[str, Any], key: str) -> bool:
    # Inside a nested object, a value that is not a list stands for the only allowed value.
    values = values if isinstance(values, list) else [values]
    return any(_same(given[key], value) for value in values) if key in given else "" in values


def _plain(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())
