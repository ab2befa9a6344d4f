"""The model's few sentences of its own: courtesies, doubts, and what it can do."""

import re
from collections.abc import Sequence

from .english import split, split_name
from .markdown import bullets, escape
from .messages import Tool, ToolUse
from .plan import CallPlan
from .schema import Field

MAX_LISTED = 10
WHICH = "Which one do you mean?"
NEAREST = "I'm not sure what you need. Is it one of these?"
UNSURE = "I'm not sure that this is what you mean."
NO_ANSWER = "Sorry, I don't have an answer for that."
SIGN_IN = "I can't see that here. Please sign in, if you haven't, and ask again."
ENGLISH = "Sorry, I can only read English. Please ask again in English."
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
    r"|sure|never ?mind|forget it|no thank(?:s| you)|sounds good|there|please|again|and",
}
_COURTESY = re.compile(
    "|".join(rf"(?P<{kind}>\b(?:{said})\b)" for kind, said in _COURTESIES.items())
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


def after_decline(calls: Sequence[ToolUse], reply: str) -> str:
    """The reply to a message that was sent in place of an approval, such as "yes"."""
    nothing = all(call.state == "declined" for call in calls)
    said = "Nothing was done" if nothing else "What was waiting was not done"
    said += ": only the Allow button approves an action."
    said += " If you still want it, ask again and press Allow."
    return said if reply in ("", ASSENT) else f"{said}\n\n{reply}"


def abilities(tools: Sequence[Tool], *, articles: bool, api: bool) -> str:
    lines = ["Answer questions from the help articles"] if articles else []
    lines += ["Work with this site's records, if you name their kind"] if api else []
    lines += map(_ability, tools)
    if not lines:
        return "There is nothing I can look up or do on this page right now."
    more = [f"and {len(lines) - MAX_LISTED} more"] if len(lines) > MAX_LISTED else []
    return f"Here is what I can do right now:\n\n{bullets(lines[:MAX_LISTED] + more)}"


def name_of(tool: Tool) -> str:
    return " ".join(split_name(tool.name)).capitalize()


def button(plan: CallPlan) -> str:
    """The label of a tool's button, with the values that a press would call it with."""
    values = ", ".join(filter(None, (str(plan.get(field)) for field in plan.filled)))
    return name_of(plan.tool) + (values and f": {values}")


def _ability(tool: Tool) -> str:
    # A description is written for a model; the name and an example suit a visitor better.
    name = escape(name_of(tool))
    return f"{name}: “{escape(tool.examples[0][:120])}”" if tool.examples else name


def unused(parts: Sequence[str], verb: str = "use") -> str:
    listed = "; ".join(escape(part[:80]) for part in parts[:MAX_LISTED])
    return listed and f"I did not {verb}: {listed}."


def form(missing: Sequence[Field]) -> str:
    """What stands above an open form. Never a description: that is written for a model."""
    names = dict.fromkeys(escape(" ".join(split_name(field.path[0][:80]))) for field in missing)
    return f"Please fill in: {', '.join(names)}." if names else "Please check the details first."
