"""The model's few sentences of its own: courtesies, questions, and what it can do."""

import re
from collections.abc import Sequence

from .markdown import bullets, escape
from .messages import Tool, ToolUse
from .references import Candidate
from .schema import Field
from .words import split, split_name

MAX_LISTED = 10
NEVER_MIND = "Okay, never mind."
DECLINED = "Okay, I haven't done that. Nothing was changed."
ASSENT = "Okay. Ask me if you need anything else."

_COURTESIES = {
    "thanks": r"thanks?(?: you)?(?: a lot| so much| very much)?(?: for (?:\w+ )?help(?:ing)?)?"
    r"|thx|ty|cheers|many thanks|much appreciated|(?:i )?appreciate it",
    "goodbye": r"bye|goodbye|see you(?: later)?|good night|that'?s (?:all|it|everything)"
    r"|that is all|have a (?:good|nice|great) \w+|nothing else|i'm done",
    "help": r"help(?: me)?|(?:can|could) you help(?: me)?|i need(?: some)? help|who are you"
    r"|what (?:else )?(?:can|do) you (?:do|help(?: me)? with)(?: for me)?|what are you"
    r"|how (?:can you help(?: me)?|does this work)|what can i (?:ask(?: you)?|do here)"
    r"|are you (?:an? )?(?:real )?(?:bot|robot|human|person|ai|real)",
    "greeting": r"hi|hiya|hello|hey|howdy|yo|greetings|(?:good )?(?:morning|afternoon|evening)"
    r"|how are you(?: doing)?(?: today)?|how's it going|what's up|(?:is )?any(?:one|body) there",
    "assent": r"ok|okay|great|cool|nice|perfect|awesome|good|fine|alright|got it|i see|yes|no"
    r"|sure|lol|never ?mind|no thanks|no thank you|sounds good|there|please|again|for now|and",
}
_COURTESY = re.compile(
    "|".join(rf"(?P<{kind}>\b(?:{said})\b)" for kind, said in _COURTESIES.items())
)
_DROPPED = re.compile(
    r"(?:(?:oh|ok|okay|actually|no|just) )*(?:never ?mind|nvm|forget (?:it|that|about it)|cancel"
    r"(?: that)?|stop|no|nope|no thanks|no thank you|nothing|none|neither|skip(?: it)?|leave it"
    r"|i don't know|i don't have (?:it|one))"
)


def courtesy(text: str, can_do: str) -> str | None:
    """The reply to a message that is nothing but a greeting, thanks or the like."""
    plain = " ".join(split(text))
    if _COURTESY.sub("", plain).strip():
        return None
    kinds = {match.lastgroup for match in _COURTESY.finditer(plain)}
    if "help" in kinds or not kinds:
        return f"I'm a simple automated assistant. {can_do}"
    if "thanks" in kinds and not plain.startswith("no "):
        return "You're welcome!"
    if "goodbye" in kinds:
        return "Goodbye!"
    if "greeting" in kinds:
        return f"Hello! {can_do}"
    return ASSENT


def drops_request(text: str) -> bool:
    return bool(_DROPPED.fullmatch(" ".join(split(text))))


def nothing_done(calls: Sequence[ToolUse]) -> bool:
    return all(call.state == "declined" for call in calls)


def after_decline(calls: Sequence[ToolUse], reply: str) -> str:
    """The reply to a message that was sent in place of an approval, such as "yes"."""
    lead = "Nothing was done" if nothing_done(calls) else "What was waiting was not done"
    said = (
        f"{lead}: only the Allow button approves an action. "
        "If you still want it, ask again and press Allow."
    )
    return said if reply in ("", ASSENT) else f"{said}\n\n{reply}"


def no_answer(can_do: str) -> str:
    return f"Sorry, I don't have an answer for that. {can_do}"


def abilities(tools: Sequence[Tool], *, articles: bool) -> str:
    lines = ["Answer questions from the help articles"] if articles else []
    lines += map(_ability, tools)
    if not lines:
        return "There is nothing I can look up or do on this page right now."
    return f"Here is what I can do right now:\n\n{_listed(lines[:MAX_LISTED], len(lines))}"


def _ability(tool: Tool) -> str:
    # A description is written for a model; the name and an example suit a visitor better.
    name = escape(" ".join(split_name(tool.name)).capitalize())
    return f"{name}: “{escape(tool.examples[0][:120])}”" if tool.examples else name


def question(field: Field, found: Sequence[Candidate], *, again: bool) -> str:
    """Ask for a field's value, offering the candidates or the enum's values."""
    lead = "Sorry, I can't use that. " if again else ""
    label = escape(field.label).replace(" id", " ID") if field.words[-1:] == ["id"] else None
    label = label or escape(field.label)
    if titles := [c.title for c in found] or [str(option) for option in field.options]:
        lines = [escape(title) for title in titles[:MAX_LISTED]]
        asked = "Which one do you mean?" if found else f"Which {label} would you like?"
        return f"{lead}{asked}\n\n{_listed(lines, len(titles))}"
    if field.kind == "query":
        return f"{lead}What should I search for?"
    if field.kind == "boolean":
        return f"{lead}{label.capitalize()}: yes or no?"
    # Not the field's description: that is written for a model.
    hints = []
    for keyword, words in (("minimum", "at least"), ("maximum", "at most")):
        if (bound := field.bound(keyword)) is not None:
            hints.append(f"{words} {bound}")
    if field.kind == "path":
        hints.append("such as /about")
    if field.kind == "date":
        timed = field.schema.get("format") == "date-time"
        hints.append("as YYYY-MM-DDTHH:MM:SS" if timed else "with the day, month name and year")
    if again and field.type == "integer":
        hints.append("a whole number")
    hint = "; ".join(hints)
    return f"{lead}What is the {label}?" + (f" ({hint})" if hint else "")


def _listed(lines: list[str], total: int) -> str:
    return bullets(lines + ([f"and {total - len(lines)} more"] if total > len(lines) else []))
