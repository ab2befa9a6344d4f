"""Builds an approval card, and checks the arguments that a visitor changes on it."""

from collections.abc import Sequence
from typing import Any

from . import arguments
from .contract import PLACEHOLDER, ArgumentError, Declaration, dumps

Json = dict[str, Any]


def card(tool: Declaration, given: Json, asks: Sequence[str]) -> Json:
    """Returns the question and the form of the approval card for a call.

    The form is stored with the call, because the claim that answers the card does not bring the
    page's tools with it.
    """
    template = tool.confirm if isinstance(tool.confirm, str) else None
    form = {"parameters": tool.parameters, "template": template, "asks": list(asks)}
    return {"question": _question(form, given), "form": form}


def approved(approval: Json, given: Json) -> Json:
    """Returns the card with its question rewritten for the arguments in `given`.

    Raises ArgumentError if they do not fit the tool's schema.
    """
    form = approval["form"]
    arguments.check(form["parameters"], given)
    return approval | {"question": _question(form, given)}


def check_length(edited: Json, written: Json, most: int) -> None:
    """Raises ArgumentError if the visitor's edit adds more than `most` characters.

    The model reads the edited arguments, so an edit has the same limit as a message.
    """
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
