"""What a message asks to be done, and what a tool does, from their verbs.

Embeddings hear the topic well and the verb badly: "add a mug" and "remove a mug" lie side by side.
"""

import re
from dataclasses import dataclass

from .messages import Tool
from .words import fold, split, split_name, stem

_FEW = r"(?:\d\d?|one|two|three|four|five|six|seven|eight|nine|ten|a couple|a dozen)"
# act: (verbs in a tool's name, ways in which a visitor says it)
_ACTS = {
    "add": (
        "add put insert append",
        r"add|put|throw|toss|pop|stick|chuck|include|buy|purchase|grab|get me|give me"
        rf"|order(?= (?:a|an|some|another|{_FEW}) [a-z])|(?:want|like|need)(?= {_FEW} [a-z])"
        rf"|(?<=ll )(?:take|have|get)|^(?={_FEW} .{{1,60}} (?:in|into|to) my )",
    ),
    "remove": (
        "remove delete drop discard",
        r"remove|delete|drop|discard|ditch|erase|scrap|get rid of|take(?=.{0,60} (?:out|off)\b)"
        r"|(?:don't|do not|no longer) (?:want|need)",
    ),
    "clear": ("clear empty reset", r"clear|empty|reset|wipe|(?:remove|delete) (?:all|everything)"),
    "cancel": (
        "cancel abort revoke unsubscribe unenroll unregister",
        r"cancel|call off|abort|revoke|stop|void|scrap|withdraw(?= from| my| me)|terminate"
        r"|close(?= my )|quit|opt out|un(?:enroll?|register|subscribe)"
        r"|(?:don't|do not|no longer) (?:want|need)",
    ),
    "change": (
        "set update change edit modify rename switch toggle",
        r"set|update|change|edit|modify|rename|switch|adjust|make|increase|decrease|reduce|turn"
        r"|bump|raise|lower|enable|disable",
    ),
    "create": (
        "create book reserve schedule make new",
        r"create|book|reserve|schedule|make|set up|start|arrange|add|open an?|^new",
    ),
    "open": (
        "open navigate go goto visit",
        r"open|navigate|go(?: back)? to|go|visit|(?:take|bring|send) me|head to|jump to",
    ),
    "search": (
        "search find browse",
        r"search|find|browse|look(?:ing)? for|searching for|shopping for|recommend|suggest|show me"
        r"|(?:do|did) (?:you|u)(?: \w+){0,2}? (?:have|sell|stock|carry|offer)|(?:have you )?got any"
        r"|have you got|(?:is|are) there(?= an?y?\b)|any(?:thing)?"
        r"|how much(?! (?:\w+ )?(?:do|did|have|am) i\b)"
        r"|(?:need|want|like|after)(?= (?:a|an|some|something)\b)|(?<=can i )(?:get|buy)",
    ),
}
_SOUGHT = re.compile(r"\b(?:in stock|for sale|available|costs?|price of|do you (?:have|sell))\b")
_SELLING = re.compile(
    r"\b(?:you (?:sell|stock|carry)|for sale|what (?:do|have) you (?:have|got))\b"
)
_SAID = {act: re.compile(rf"\b(?:{said})\b") for act, (_, said) in _ACTS.items()}
_NAMED = {verb: act for act, (verbs, _) in _ACTS.items() for verb in verbs.split()}
WRITING_ACTS = frozenset({"add", "remove", "clear", "cancel", "change", "create"})

# What stands before a verb that gives an order. It tells "set it to 2" from "a tea set".
_LEAD = re.compile(
    r"(?:^|[.,;:!?-]|\b(?:please|pls|to|you|u|i|we|and|just|also|then|now|let's|lets|me|i'll|i'd"
    r"|i'm|im|am|will|ok|okay|actually|yes|kindly|hi|hey|so|can|not|don't|dont|never))\s*$"
)
_FORBIDDING = re.compile(r"\b(?:not|don't|dont|never)(?: (?:want|need|you|to|ever))*\s*$")
_FORBIDDEN_VERB = re.compile(r"\b(?:do not|don't|dont|never)(?: (?:want|need|you|to))* (\w+)")
_INQUIRY = re.compile(
    r"(?:^|[.,!?] )(?:(?:and|so|but) )?(?:what|where|when|which|who|why|how (?:much|many|long)"
    r"|is|are|was|has|did|does|have i|do (?:i|you))(?:'?s)?\b"
)
_PERSONAL = re.compile(r"\b(?:my|our|mine|(?:did|have|am) i|do i (?:have|owe)(?! to))\b")
_GENERAL = re.compile(
    r"\b(?:how (?:do|does|can|should|would|to|long|often|soon|quickly|fast)|why|polic(?:y|ies)"
    r"|what (?:happens|if|should)|what(?:'s| is| are) your|means?|explain|difference"
    r"|(?:is it|am i|are we) (?:possible|allowed|safe|ok|okay)|is there a way)\b"
    r"|(?:^|[.,!?] )(?:can|may|should|must) (?:i|we)\b(?! (?:see|view|check|get|have|buy)\b)"
    r"|\bhow much (?!(?:is|are|for|do|does|would|will|was|were|did|have|has|to|money)\b)\w"
    r"|\b(?:do|will) (?:you|u)\b(?!(?: \w+){0,2} (?:have|sell|stock|carry|know|show|please)\b)"
)


@dataclass(frozen=True)
class Speech:
    acts: frozenset[str]
    """Those above, and "shop" for a search that is plainly for goods."""
    forbidden: frozenset[str]
    """Acts, and stems of verbs, that the visitor said not to do."""
    verbs: tuple[tuple[int, int], ...]
    inquiry: bool
    """Whether the message asks for a fact and for no change."""
    general: bool
    """Whether it asks how things work, which is the same for every visitor."""
    personal: bool
    """Whether it is about the visitor's own things."""


def read_speech(text: str) -> Speech:
    # Folding letter by letter keeps every position.
    lower = "".join(fold(letter)[0] for letter in text)
    acts: set[str] = set()
    forbidden: set[str] = set()
    verbs = []
    for act, pattern in _SAID.items():
        for match in pattern.finditer(lower):
            before = lower[max(0, match.start() - 40) : match.start()]
            if not _LEAD.search(before) or re.search(r"\b(?:did|have) (?:i|you|we) $", before):
                continue
            verbs.append(match.span())
            (forbidden if _FORBIDDING.search(before) else acts).add(act)
    forbidden.update(stem(verb) for verb in _FORBIDDEN_VERB.findall(lower))
    writes = acts & WRITING_ACTS
    if not writes and _SOUGHT.search(lower):
        acts.add("search")
    if not writes and _SELLING.search(lower):
        acts |= {"search", "shop"}
    inquiry = not writes and bool(_INQUIRY.search(lower))
    general, personal = bool(_GENERAL.search(lower)), bool(_PERSONAL.search(lower))
    return Speech(frozenset(acts), frozenset(forbidden), tuple(verbs), inquiry, general, personal)


def act_of(tool: Tool) -> str | None:
    """The tool's act, by the verb that starts or ends its name, or starts its description."""
    name = split_name(tool.name)
    for word in name[:1] + name[-1:]:
        if word in _NAMED:
            act = _NAMED[word]
            break
        if word in ("get", "list", "check", "view", "show"):
            return None
    else:
        first = [stem(word) for word in split(tool.description[:40])[:1]]
        act = next((act for verb, act in _NAMED.items() if [stem(verb)] == first), "")
    return None if not act or (tool.read_only and act in WRITING_ACTS) else act
