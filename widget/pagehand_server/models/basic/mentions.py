"""The parts of a message that could be a value: numbers, codes, quotes, dates and phrases."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from .acts import read_speech
from .numerals import DATE, NUMBER, TIME, Number, parse_number
from .words import DETERMINERS, FILLERS, FUNCTION_WORDS, WORD, fold, split, split_name, stem, usual

Span = tuple[int, int]
MAX_MENTIONS = 40

_CURRENCY = r"(?:dollars?|euros?|pounds?|bucks|quid|usd|eur|gbp)\b|[$€£¥₹](?!\d)"
_ADDRESS = r"[^\s<>\"]*[^\s<>\".,;:!?)']"
_STREET = (
    r"(?:street|st|road|rd|avenue|ave|lane|boulevard|blvd|terrace)\b"
    r"(?-i:(?:,? (?!I\b)[A-Z0-9]\w*){0,6})"
)
# An earlier pattern takes its text away from the later ones.
_PATTERNS = [
    ("quote", r"(?<!\w)(?:\"[^\"]+\"|“[^”]+”|`[^`]+`|['‘](?:[^'’]|(?<=\w)['’](?=\w))+['’])(?!\w)"),
    ("url", rf"\bhttps?://{_ADDRESS}"),
    ("email", r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+"),
    (
        "path",
        rf"(?<![^\s(])(?:/(?=[a-z0-9])|(?=\w[\w./-]{{0,200}}\.(?:html?|php|aspx?)\b)){_ADDRESS}",
    ),
    ("path", r"(?<!\S)/(?=[.!?]?$| please)"),
    ("street", rf"\b\d{{1,5}}[a-z]? (?:(?!(?:in|on|at|to|of|for|the) )[a-z.']+ ){{1,3}}{_STREET}"),
    ("date", DATE),
    ("time", TIME),
    ("phone", r"(?<![\w-])(?:\+\d[\d -]{6,16}\d|\(?\d{3,5}\)?[ -]\d{3}[ -]\d{3,4})(?![\w-])"),
    ("code", r"(?<![\w$€£-])(?!x\d+\b)(?=[\w-]*\d)[a-z][a-z0-9]*(?:[_-][a-z0-9]+)*\b"),
    ("code", r"(?<![\w$€£.-])(?:\d+[a-z]+\d\w*(?:-\w+)*|\d\w{2,}(?:-\w*\d\w*)+|\d{3,}-[a-z]+)\b"),
    ("number", rf"(?:[$€£¥₹#] ?)?(?P<digits>{NUMBER})(?: ?(?:%|percent\b|{_CURRENCY}))?"),
]
_COMPILED = [(kind, re.compile(pattern, re.IGNORECASE)) for kind, pattern in _PATTERNS]
_BOUNDS = [
    ("max", r"(?:no|not|nothing) (?:more than|over|above)|between \S+ and|from \S+ to"),
    ("min", r"(?:no|not) less than|at least"),
    (
        "max",
        r"under|below|(?:less|cheaper|fewer|lower) than|up to|at most|max(?:imum)?|within|<"
        r"|budget(?: is| of)?|spend",
    ),
    ("min", r"over|above|(?:more|greater|higher) than|min(?:imum)?|between|>"),
]
_BOUND_BEFORE = [(end, re.compile(rf"(?i)(?<!\w)(?:{said}):? ?$")) for end, said in _BOUNDS]
_BOUND_AFTER = re.compile(
    r"(?i) ?(?:(?P<max>or (?:less|under|below|fewer)|max\b|tops\b|budget\b|at most)"
    r"|or (?:more|over|above)|and (?:up|above|over)\b|\+)"
)
_ABBREVIATIONS = ("dr", "mr", "mrs", "ms", "prof", "st", "mt")
_BEFORE_VERB = re.compile(
    r"(?i)(?:(?:^|[,.!?] |\b(?:do|can|could|would|should) )(?:i|we|you)"
    r"|\b(?:want|like|need|love|trying|going) to) $"
)
_WHOLE = ("quote", "path", "street")
_JOINERS = re.compile(r" (?:of|of the|and|&|and the) ")


@dataclass(frozen=True)
class Mention:
    kind: str
    text: str
    start: int
    end: int
    number: Number = 0
    sign: str = ""
    """For a number: money, percent or hash."""
    bound: str = ""
    """For a number: max or min."""


class Reading:
    """One message, read once for all tools."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.speech = read_speech(text)
        self.tokens = list(WORD.finditer(text))
        self.words = [fold(token[0]) for token in self.tokens]
        self.stems = {stem(usual(word)) for word in self.words}
        # Capitals mark names, except for someone Who Writes Every Word With One.
        written = [token[0] for token in self.tokens]
        self._capitals_count = any(map(str.islower, written)) and "My" not in written
        self.mentions = sorted(self._find(), key=lambda mention: mention.start)[:MAX_MENTIONS]

    @cached_property
    def runs(self) -> dict[str, Span]:
        """The stem of each run of up to four words, closed up: "check out" gives "checkout"."""
        parts = [
            (part, token.span())
            for token, word in zip(self.tokens, self.words, strict=True)
            for part in ([word] if "'" in word else split_name(token[0]))
        ]
        runs: dict[str, Span] = {}
        for first, (_, (start, _)) in enumerate(parts):
            for last in range(first, min(first + 4, len(parts))):
                words = [part for part, _ in parts[first : last + 1]]
                if first == last or not FUNCTION_WORDS.issuperset(words):
                    runs.setdefault(stem("".join(words)), (start, parts[last][1][1]))
        for part, span in parts:
            runs.setdefault(stem(usual(part)), span)
        return runs

    def before(self, position: int) -> list[str]:
        """The words of the clause before a position, nearest first."""
        clause = re.split(r"[,;.!?] |\d ", self.text[max(0, position - 80) : position])[-1]
        return split(clause)[::-1][:5]

    def after(self, position: int) -> list[str]:
        clause = re.split(r"[,;.!?\d]| and ", self.text[position : position + 60])[0]
        return split(clause)[:3]

    def phrases(self, taken: Sequence[Span], own: frozenset[str]) -> list[Mention]:
        """Runs of words that name something, outside `taken` and other than the tool's `own`."""
        taken = [*taken, *self.speech.verbs]
        apart = (m for m in self.mentions if m.bound or m.sign or m.kind in _WHOLE)
        taken += [(m.start, m.end) for m in apart]
        runs: list[list[re.Match[str]]] = []
        for token in self.tokens:
            if overlaps(token.span(), taken) or self._is_filler(token):
                continue
            gap = self.text[runs[-1][-1].end() : token.start()] if runs else ""
            if gap == " " or (gap == ". " and fold(runs[-1][-1][0]) in _ABBREVIATIONS):
                runs[-1].append(token)
            else:
                runs.append([token])
        found: list[Mention] = []
        for run in runs:
            if all(stem(usual(fold(t[0]))) in own or stem(fold(t[0])) in own for t in run):
                continue
            while stem(fold(run[0][0])) in own and not self._is_title(run[0]):
                run = run[1:]
            while stem(fold(run[-1][0])) in own and not self._is_title(run[-1]):
                run = run[:-1]
            # The name alone, out of "player Ada King" or "starring Ada King".
            for index in range(1, len(run)):
                word = run[index - 1][0]
                introduces = stem(word) in own or word.endswith("ing")
                if word.islower() and introduces and run[index][0][0].isupper():
                    run = run[index:]
                    break
            start, end = run[0].start(), run[-1].end()
            found.append(Mention("phrase", self.text[start:end], start, end))
        return found[:MAX_MENTIONS]

    def extend(self, phrase: Mention, phrases: Sequence[Mention]) -> Mention:
        """The phrase with those that continue it, as in "salt and pepper mill"."""
        end = phrase.end
        for other in phrases:
            if other.start > end and _JOINERS.fullmatch(self.text[end : other.start]):
                end = other.end
        return replace(phrase, text=self.text[phrase.start : end], end=end)

    def _is_title(self, token: re.Match[str]) -> bool:
        """Whether the word has a capital that its place in the sentence does not explain."""
        earlier = self.text[: token.start()].rstrip()
        return (
            self._capitals_count
            and token[0].istitle()
            and earlier != ""
            and earlier[-1] not in ".!?:,"
        )

    def _is_filler(self, token: re.Match[str]) -> bool:
        word = fold(token[0])
        if word in ("stock", "sale", "store", "shop", "total"):
            return self.before(token.start())[:1] in (["in"], ["for"], ["of"], ["your"], ["you"])
        if word not in FUNCTION_WORDS and word not in FILLERS:
            earlier = self.text[max(0, token.start() - 20) : token.start()]
            return token[0].islower() and bool(_BEFORE_VERB.search(earlier))
        return word.partition("'")[0] in ("i", "a") or not self._is_title(token)

    def _find(self) -> Iterator[Mention]:
        taken: list[Span] = []
        for kind, pattern in _COMPILED:
            for match in pattern.finditer(self.text):
                if overlaps(match.span(), taken):
                    continue
                if kind != "number":
                    text = match[0][1:-1] if kind == "quote" else match[0]
                    yield Mention(kind, text, *match.span())
                elif not self._is_pronoun(match):
                    yield self._number(match)
                taken.append(match.span())

    def _is_pronoun(self, match: re.Match[str]) -> bool:
        """Whether this is the "one" of "the blue one"."""
        earlier = self.before(match.start())[:3]
        if fold(match[0]) != "one" or earlier[:1] in (["to"], ["for"], ["by"]):
            return False
        return any(word in DETERMINERS or word == "which" for word in earlier)

    def _number(self, match: re.Match[str]) -> Mention:
        extra = match[0].replace(match["digits"], "").strip().casefold()
        signs = {"": "", "#": "hash", "%": "percent", "percent": "percent"}
        earlier = self.text[max(0, match.start() - 40) : match.start()]
        bound = next((end for end, said in _BOUND_BEFORE if said.search(earlier)), "")
        if not bound and (later := _BOUND_AFTER.match(self.text, match.end())):
            bound = "max" if later["max"] else "min"
        number = parse_number(match["digits"])
        sign = signs.get(extra, "money")
        return Mention("number", match["digits"], *match.span(), number, sign, bound)


def overlaps(span: Span, others: Sequence[Span]) -> bool:
    return any(span[0] < end and start < span[1] for start, end in others)
