"""Builds an approval card, and checks the arguments that a visitor changes on it."""

from collections.abc import Sequence
from typing import Any

from . import arguments
from .contract import ArgumentError, Declaration, dumps, fill_template
from .text import storable

Json = dict[str, Any]

LABEL_CHARS = 200


def label(template: str, parameters: Json, given: Json) -> str:
    """Returns the text of a call's line of activity, with the arguments in `given` filled in."""
    return storable(fill_template(template, parameters, given))[:LABEL_CHARS]


def card(tool: Declaration, given: Json, asks: Sequence[str]) -> Json:
    """Returns the question and the form of the approval card for a call.

    The form is stored with the call, because the claim that answers the card does not bring the
    page's tools with it.
    """
    template = tool.confirm if isinstance(tool.confirm, str) else None
    form = {"parameters": tool.parameters, "template": template, "asks": list(asks)}
    if tool.label:
        form["label"] = tool.label
    # The page makes the preview. The server says only that the card must wait for one.
    preview = {"preview": True} if tool.preview else {}
    return {"question": _question(form, given), "form": form, **preview}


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
    template: str | None = form["template"]
    return template and fill_template(template, form["parameters"], given)
