"""What a card says, and the arguments that a visitor may change on it."""

from collections.abc import Sequence
from typing import Any

from . import arguments
from .contract import PLACEHOLDER, ArgumentError, Declaration, dumps

Json = dict[str, Any]


def card(tool: Declaration, given: Json, asks: Sequence[str]) -> Json:
    """The `form` stays with the call, since a claim comes without the page's tools."""
    template = tool.confirm if isinstance(tool.confirm, str) else None
    form = {"parameters": tool.parameters, "template": template, "asks": list(asks)}
    return {"question": _question(form, given), "form": form}


def approved(approval: Json, given: Json) -> Json:
    """The card as it reads with `given` in its form. Raises ArgumentError."""
    form = approval["form"]
    arguments.check(form["parameters"], given)
    return approval | {"question": _question(form, given)}


def check_length(edited: Json, written: Json, most: int) -> None:
    """An edit goes to the model, so it may add no more than a message. Raises ArgumentError."""
    if (added := len(dumps(edited)) - len(dumps(written))) > most:
        raise ArgumentError(
            f"The edit adds {added} characters, and may add at most {most} "
            "(limits.message_chars). Shorten it."
        )


def _question(form: Json, given: Json) -> str | None:
    def value(name: str) -> str:
        schema = form["parameters"]["properties"][name]
        found = given.get(name, schema.get("default", "…") if isinstance(schema, dict) else "…")
        return found if isinstance(found, str) else dumps(found)

    template: str | None = form["template"]
    return template and PLACEHOLDER.sub(lambda match: value(match[1]), template)
