"""How the demo treats sixty shoppers' messages: `python -m bench.shoppers`, in `tests/`.

The `basic` model answers from the demo's own articles, and its calls run the demo's own tools.
`--tuning` judges only the tuning half, and lists its misses. The other half is only ever counted.
"""

import hashlib
import json
import runpy
import sys
import tomllib
from collections import Counter
from dataclasses import replace

from pagehand.testing import load
from pagehand_server.articles.ingest.folder import load_library
from pagehand_server.articles.search.embedder import Embedder
from pagehand_server.articles.search.tools import DECLARATIONS, ArticleTools
from pagehand_server.models.basic import Message, ToolUse, respond
from support.shared import ROOT

DEMO = ROOT / "demo"
CASES = ROOT / "tests" / "demo" / "shoppers.toml"
FAKES = ROOT / "tests" / "demo" / "suite" / "fakes.py"
RIGHT = "right at once"
ONE_PRESS = "one press from right"
DOUBTED = "not right, with doubt shown or no answer"
WRONG_ANSWER = "wrong answer, with no doubt shown"
WRONG_WRITE = "wrong write, with no doubt shown"
VERDICTS = (RIGHT, ONE_PRESS, DOUBTED, WRONG_ANSWER, WRONG_WRITE)


class Visit:
    """A conversation in which the visitor allows each card, and stops at a form."""

    def __init__(self, embed, articles, guest):
        self.embed, self.articles, self.history = embed, articles, []
        fakes = runpy.run_path(str(FAKES))
        self.shop = fakes["shop"]
        self.shop.signed_in = not guest
        self.page = load(DEMO / "tools.py", js=fakes["js"], api=fakes["api"])
        #: Everything that the visitor has read since their last message.
        self.shown = ""

    @property
    def form(self):
        return any(call.asks and call.state == "pending" for call in self.history[-1].calls)

    def say(self, text):
        if self.history and self.form:
            calls = [replace(call, state="declined") for call in self.history[-1].calls]
            self.history[-1] = replace(self.history[-1], calls=calls)
        self.history.append(Message("user", text))
        self.shown = ""
        self._answer()

    def allow(self):
        last = self.history.pop()
        self.history.append(replace(last, calls=[self._run(call) for call in last.calls]))
        self._answer()

    def _answer(self):
        tools = [*self.page.tools.values(), *DECLARATIONS]
        self.history.append(reply := respond(self.history, tools, self.embed))
        self.shown += f"{reply.text}\n"
        if reply.calls and not self.form:
            self.allow()

    def _run(self, call):
        if call.name == "search_entries":
            outcome, _ = self.articles.answer(call.name, call.arguments, 4000)
            return replace(call, state=outcome.state, result=json.loads(outcome.text(4000)))
        if self.page.tools[call.name].files:
            return replace(call, state="declined")
        result = self.page.call(call.name, call.arguments)
        self.shown += f"{result.displays}\n"
        error = result.value["error"] if result.state == "failed" else None
        notice = error and error.removeprefix("Error executing tool: ")
        kinds = [display["kind"] for display in result.displays]
        ended = result.state, result.value, error and "raised", notice
        return ToolUse(call.name, call.arguments, *ended, displays=kinds)

    def has_reached(self, label):
        wanted = {key: label[key] for key in ("cart", "cancels", "opens") if key in label}
        if self.shop.effects != wanted or self.form:
            return False
        if "says" in label:
            texts = label["says"] if isinstance(label["says"], list) else [label["says"]]
            return any(text in self.shown for text in texts)
        return bool(wanted) or not ("[source:" in self.shown or self._has_read())

    def _has_read(self):
        calls = [call for message in self.history for call in message.calls]
        return any(call.state == "succeeded" and call.name != "search_entries" for call in calls)


def _verdict(start, text, label):
    """The verdict on one message, and the visit as it stood before any press."""

    def visit(*presses):
        with (made := start(label.get("guest", False))).page:
            made.say(text)
            for press in presses:
                if press:
                    made.say(press)
                # Every write waits for Allow, so it is no further press if its form is open.
                if made.form:
                    made.allow()
        return made

    first = visit()
    last = first.history[-1]
    if first.has_reached(label):
        return RIGHT, first
    if first.shop.effects:
        return WRONG_WRITE, first
    # One press is a button, or Allow on a form as it opened. Nothing may be typed.
    presses = [*last.choices, *[None] * first.form]
    if any(visit(press).has_reached(label) for press in presses):
        return ONE_PRESS, first
    refused = any(call.state == "failed" for message in first.history for call in message.calls)
    return DOUBTED if presses or last.gave_up or refused else WRONG_ANSWER, first


def judge(embed, cases):
    """For each message: its verdict, the message, and the visit."""
    articles = ArticleTools(load_library(DEMO / "help", embed))
    for text, label in cases.items():
        verdict, visit = _verdict(lambda guest: Visit(embed, articles, guest), text, label)
        yield verdict, text, visit


def half(*, tuning):
    cases = tomllib.loads(CASES.read_text(encoding="utf-8"))
    texts = sorted(cases, key=lambda text: hashlib.sha256(text.encode()).digest())
    return {text: cases[text] for text in (texts[:30] if tuning else texts[30:])}


if __name__ == "__main__":
    embedder = Embedder.load()
    tuned = list(judge(embedder, half(tuning=True)))
    counts = [Counter(verdict for verdict, *_ in tuned)]
    if "--tuning" in sys.argv:
        for verdict, text, visit in tuned:
            if verdict != RIGHT:
                print(f"{verdict}: {text}\n    {visit.history[-1]}")
    else:
        counts.append(Counter(verdict for verdict, *_ in judge(embedder, half(tuning=False))))
    print(f"{'':42} Tuning  Held out")
    for verdict in VERDICTS:
        print(f"{verdict:42}", *(f"{count[verdict]:6}" for count in counts))
