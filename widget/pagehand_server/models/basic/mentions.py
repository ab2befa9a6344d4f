"""The parts of a message that could be a value: numbers, codes, quotes, dates and phrases."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from .acts import Span, overlaps, read_speech
from .english import DETERMINERS, HARMLESS, SMALL_WORDS, WORD, fold, root, split, split_name, stem
from .numerals import DATE, NUMBER, TIME, Number, parse_number

MAX_MENTIONS = 40

_CURRENCY = r"(?:dollars?|euros?|pounds?|bucks|quid|usd|eur|gbp)\b|[$€£¥₹](?!\d)"
_ADDRESS = r"[^\s<>\"]*[^\s<>\".,;:!?)']"
_PATH = r"(?:/(?=[a-z0-9])|(?=\w[\w./-]{0,200}\.(?:html?|php|aspx?)\b))"
# An earlier pattern takes its text away from the later ones.
_PATTERNS = [
    ("quote", r"(?<!\w)(?:\"[^\"]+\"|“[^”]+”|`[^`]+`|['‘](?:[^'’]|(?<=\w)['’](?=\w))+['’])(?!\w)"),
    ("url", rf"\bhttps?://{_ADDRESS}"),
    ("email", r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+"),
    ("path", rf"(?<![^\s(])(?:{_PATH}{_ADDRESS}|/(?=[.!?]?$| please))"),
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
    ("max", r"under|below|(?:less|cheaper|fewer|lower) than|up to|at most|max(?:imum)?|within|<"),
    ("max", r"budget(?: is| of)?|spend"),
    ("min", r"over|above|(?:more|greater|higher) than|min(?:imum)?|between|>"),
]
_BOUND_BEFORE = [(end, re.compile(rf"(?i)(?<!\w)(?:{said}):? ?$")) for end, said in _BOUNDS]
_BOUND_AFTER = re.compile(
    r"(?i) ?(?:(?P<max>or (?:less|under|below|fewer)|max\b|tops\b|budget\b|at most)"
    r"|or (?:more|over|above)|and (?:up|above|over)\b|\+)"
)
_WHOLE = ("quote", "path", "url", "email", "date", "time")
_BEFORE_VERB = re.compile(r"(?i)\b(?:i|we|you|(?:want|like|need|trying) to) $")


@dataclass(frozen=True)
class Mention:
    kind: str
    text: str
    start: int
    end: int
    number: Number = 0
    sign: str = ""  # For a number: money, percent or hash.
    bound: str = ""  # For a number: max or min.

    @property
    def span(self) -> Span:
        return self.start, self.end


class Reading:
    """One message, read once for all tools."""

    def __init__(self, text: str) -> None:
        self.text = text
        # What a quotation says is no part of the request.
        self.speech = read_speech(_COMPILED[0][1].sub(lambda quote: "_" * len(quote[0]), text))
        self.tokens = list(WORD.finditer(text))
        self.words = [fold(token[0]) for token in self.tokens]
        self.stems = {root(word) for word in self.words}
        # Capitals mark names, except for someone Who Writes Every Word With One.
        written = [token[0] for token in self.tokens]
        self._capitals_count = any(map(str.islower, written)) and "My" not in written
        self.mentions = sorted(self._find(), key=lambda mention: mention.start)[:MAX_MENTIONS]

    @cached_property
    def runs(self) -> dict[str, Span]:
        """The stem of each run of up to four words, closed up: "check out" gives "checkout"."""
        runs: dict[str, Span] = {}
        for first, token in enumerate(self.tokens):
            for last in self.tokens[first : first + 4]:
                span = token.start(), last.end()
                joined = "".join(split_name(self.text[span[0] : span[1]]))
                runs.setdefault(stem(joined), span)
                runs.setdefault(root(joined), span)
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
        taken = [*taken, *(span for _, span in self.speech.verbs)]
        taken += [m.span for m in self.mentions if m.bound or m.sign or m.kind in _WHOLE]
        runs: list[list[re.Match[str]]] = []
        for token in self.tokens:
            if overlaps(token.span(), taken) or self._is_filler(token):
                continue
            if runs and self.text[runs[-1][-1].end() : token.start()] == " ":
                runs[-1].append(token)
            else:
                runs.append([token])
        found: list[Mention] = []
        for run in runs:
            if all(root(fold(t[0])) in own or stem(fold(t[0])) in own for t in run):
                continue
            while stem(fold(run[0][0])) in own and not self._is_title(run[0]):
                run = run[1:]
            while stem(fold(run[-1][0])) in own and not self._is_title(run[-1]):
                run = run[:-1]
            start, end = run[0].start(), run[-1].end()
            found.append(Mention("phrase", self.text[start:end], start, end))
        return found[:MAX_MENTIONS]

    def _is_title(self, token: re.Match[str]) -> bool:
        """Whether the word has a capital that its place in the sentence does not explain."""
        earlier = self.text[: token.start()].rstrip()[-1:]
        return self._capitals_count and token[0].istitle() and earlier not in ".!?:,"

    def _is_filler(self, token: re.Match[str]) -> bool:
        word = fold(token[0])
        if word in ("stock", "sale", "store", "shop", "total"):
            return self.before(token.start())[:1] in (["in"], ["for"], ["of"], ["your"], ["you"])
        if token[0].islower() and _BEFORE_VERB.search(self.text[: token.start()][-20:]):
            return True
        filler = word in SMALL_WORDS or word in HARMLESS
        return filler and (word.partition("'")[0] in ("i", "a") or not self._is_title(token))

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
