"""What a message asks to be done, and what a tool does, from their verbs.

Embeddings hear the topic well and the verb badly: "add a mug" and "remove a mug" lie side by side.
"""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple

from .english import FUNCTION_WORDS, WORD, fold, split, split_name
from .messages import Tool, examples_of

Span = tuple[int, int]

_FEW = r"(?:\d\d?|one|two|three|four|five|six|seven|eight|nine|ten|a couple|a dozen)"
_UNWANTED = r"(?:don'?t|(?:do )?not|no longer) (?:want|need)(?! (?:you )?to\b)"
# The verbs that start a tool's name.
_NAMES = {
    "add": "add put insert append",
    "remove": "remove delete drop discard",
    "clear": "clear empty reset",
    "cancel": "cancel abort revoke unsubscribe unenroll unregister",
    "change": "set update change edit modify rename switch toggle",
    "create": "create book reserve schedule make new",
    "open": "open navigate go goto visit",
    "search": "search find browse",
}
# How else a visitor asks for each.
_WORDINGS = {
    "add": r"throw|toss|pop|include|buy|purchase|grab|get me|give me|(?<=ll )(?:take|have|get)"
    rf"|order(?= (?:a|an|some|another|{_FEW}) [a-z])|(?:want|like|need)(?= {_FEW} [a-z])",
    "remove": rf"ditch|erase|scrap|get rid of|take(?=.{{0,60}} (?:out|off)\b)|{_UNWANTED}",
    "clear": r"wipe|(?:remove|delete) (?:all|everything)",
    "cancel": rf"call off|stop|void|withdraw(?= from| my| me)|close(?= my )|quit|{_UNWANTED}",
    "change": r"adjust|make|increase|decrease|reduce|turn|raise|lower|enable|disable",
    "create": r"set up|start|arrange|add|open an?",
    "open": r"go(?: back)? to|(?:take|bring|send) me|head to|jump to",
    "search": r"look(?:ing)? for|searching for|shopping for|recommend|suggest|show me|any(?:thing)?"
    r"|(?:do|did) (?:you|u)(?: \w+){0,2}? (?:have|sell|stock|carry|offer)|(?:have you )?got any"
    r"|(?:is|are) there(?= an?y?\b)|how much(?! (?:\w+ )?(?:do|did|have|am) i\b)"
    r"|(?:need|want|like|after)(?= (?:a|an|some|something)\b)|(?<=can i )(?:get|buy)",
}
_SOUGHT = re.compile(r"\b(?:in stock|for sale|available|costs?|price of|you (?:have|got|sell))\b")
_SAID = {a: re.compile(rf"\b(?:{_WORDINGS[a]}|{_NAMES[a].replace(' ', '|')})\b") for a in _NAMES}
_NAMED = {verb: act for act, verbs in _NAMES.items() for verb in verbs.split()}
_READING_VERBS = frozenset({"get", "list", "check", "view", "show"})
UNDOING_ACTS = frozenset({"remove", "clear", "cancel"})
WRITING_ACTS = UNDOING_ACTS | {"add", "change", "create"}

# A clause, up to where its verb stands if it is a request: "set it to 2", but not "a tea set".
_OPENING = re.compile(
    r"(?:^|[.,;!?] | - | (?:and|but|so|then) )(?:(?:please|pls|kindly|hi|hey|ok|okay|yes|actually"
    r"|also|and|so|then|just|now|can|could|would|will|you|u|i|we|i'd|i'll|i'm|im|am|we'd|let's|lets"
    r"|help me|go ahead|(?:want|like|love|need|wish|trying) (?:you )?to|wanna) )*"
)
_DENIAL = re.compile(
    r"\b(?:not?|never|cannot|dont|\w+n't)\b(?! (?:more|less) than| over| above)[^.,;!?]+"
)
_PROHIBITION = re.compile(r"(?:don'?t|do not|never)\b")
_WONDERING = re.compile(r"\b(?:(?:should|shall|must) (?:i|we)|(?:what|happens?) if|do i)\b")
_COUNTED = re.compile(rf"(?:{_FEW}|another) (?!less|fewer)[a-z]")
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


class Speech(NamedTuple):
    verbs: list[tuple[str, Span]]  # Each act that is asked for, and where.
    heads: list[tuple[str, Span]]  # The word that starts each clause, after any "could you".
    denials: list[Span]  # From each "not" to the end of its clause.
    prohibits: bool  # A clause says what not to do.
    counted: bool  # It has a count in place of a verb, as "two mugs please" does.
    inquiry: bool  # It asks for a fact or for advice, and for no change.
    general: bool  # It asks how things work, which is the same for every visitor.
    personal: bool  # It is about the visitor's own things.

    @property
    def acts(self) -> set[str]:
        return {act for act, _ in self.verbs}


@lru_cache(maxsize=1024)
def read_speech(text: str) -> Speech:
    # Folding letter by letter keeps every position.
    lower = "".join(fold(letter)[0] for letter in text)
    openings = [match.span() for match in _OPENING.finditer(lower)]
    opening = {position for start, end in openings for position in range(start, end + 1)}
    verbs = [
        (act, match.span())
        for act, pattern in _SAID.items()
        for match in pattern.finditer(lower)
        if match.start() in opening
    ]
    writes = any(act in WRITING_ACTS for act, _ in verbs)
    if not writes and _SOUGHT.search(lower):
        verbs.append(("search", (0, 0)))
    heads = [word for _, end in openings if (word := WORD.match(lower, end))]
    # The "don't" of "I don't want it" belongs to a verb.
    denials = [m.span() for m in _DENIAL.finditer(lower) if not re.match(_UNWANTED, m[0])]
    return Speech(
        verbs,
        [(head[0], head.span()) for head in heads if head[0] not in FUNCTION_WORDS],
        denials,
        prohibits=any(_PROHIBITION.match(lower, end) for _, end in openings) and bool(denials),
        counted=not verbs and bool(_COUNTED.match(lower, openings[0][1])),
        inquiry=not writes and bool(_INQUIRY.search(lower) or _WONDERING.search(lower)),
        general=bool(_GENERAL.search(lower)),
        personal=bool(_PERSONAL.search(lower)),
    )


def overlaps(span: Span, others: Sequence[Span]) -> bool:
    return any(span[0] < end and start < span[1] for start, end in others)


def act_of(tool: Tool) -> str | None:
    """The tool's act, by the verb that starts or ends its name, or starts its description."""
    name = split_name(tool.name)
    first = [word.removesuffix("s") for word in split(tool.description[:40])[:1]]
    verbs = (w for w in name[:1] + name[-1:] + first if w in _NAMED or w in _READING_VERBS)
    act = _NAMED.get(next(verbs, ""))
    return None if tool.read_only and act in WRITING_ACTS else act


def may_write(tool: Tool) -> bool:
    """Whether neither its mark nor its name shows the tool to be a read."""
    reads = act_of(tool) == "search" or "".join(split_name(tool.name)[:1]) in _READING_VERBS
    return not tool.read_only and not reads


def mistyped_verbs(tool: Tool, speech: Speech) -> list[Span]:
    """Where a clause starts with nearly one of a write's verbs."""
    verbs = _NAMES.get(act_of(tool) or "", "").split() if may_write(tool) else []
    return [span for head, span in speech.heads if get_close_matches(head, verbs, cutoff=0.8)]


def order_for(tool: Tool, speech: Speech) -> Span | None:
    """The verb that asks for this very tool: one of its act, or one that starts its texts."""
    act, name = act_of(tool), split_name(tool.name)
    described = re.findall(r"(?:^|^\w+ or )(\w+?)s?\b", tool.description[:40].casefold())
    # "Return" is how a docstring starts, and no word for what the tool does.
    own = {*name[:1], *described} - {"return"}
    for shown in (read_speech(example[:80]) for example in examples_of(tool)):
        # "Take" asks for a removal only with the "out" that the act's own pattern looks for.
        if not shown.verbs:
            own |= {head for head, (start, _) in shown.heads if start == 0} - {*name}
    spans = [span for said, span in speech.verbs if said == act]
    spans += [span for head, span in speech.heads if head in own]
    return min(spans, key=lambda span: (span[0], -span[1]), default=None)
