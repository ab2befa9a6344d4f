"""People who take turns at one browser with two tabs, and whose words must never meet."""

import re
import sqlite3
from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass

from playwright.sync_api import expect

from support.turns import Shopper, numbers

CHANGES = ["sign in", "sign out", "change user"]
_NUMBER = re.compile(r'"n": ?(\d+)')


@dataclass(eq=False)
class Person:
    #: None until they sign in.
    name: str | None = None


class Household:
    def __init__(self, shopper):
        self.stage, self.first, self.second = shopper.stage, shopper, None
        self.person = Person()
        #: By the number in a turn's message.
        self.speakers = {}
        self._changed = False

    def note(self, turn):
        self.speakers[turn.n] = self.person

    def suffer(self, step, upset, tool):
        """Hold a turn in one tab. Returns it, and any result."""
        if upset in CHANGES:
            self._changed = True
            return self._change_user(step, upset, tool)
        # These two pair a page from before the change with one that names the new user. That hides
        # the conversation from the older page, as it should, so the turn could not end there.
        if self._changed and upset in ("back", "duplicate"):
            self.first.reload()
            self.first.until_idle()
        self._changed &= upset not in ("back", "duplicate", "reload", "link")
        return self.first.suffer(step, upset, tool)

    def _change_user(self, step, change, tool):
        """In the other tab."""
        first, stage = self.first, self.stage
        self.note(turn := first.hold(step, change, tool))
        if not self.second:
            self.second = Shopper(first.page.context.new_page(), stage).open(f"{stage.origin}/")
        if change == "sign out":
            self.second.page.evaluate("Pagehand.reset()")
        name = "" if change == "sign out" else f"user{next(numbers)}"
        self.second.page.goto(f"{stage.origin}/become?user={name}")
        result = None
        if name and not self.person.name:
            self.person.name = name
            stage.open_gates()
            result = first.finish(turn)
        else:
            self.person = Person(name or None)
            expect(first.bubbles).to_have_count(0)
            stage.open_gates()
            expect(first.input).to_be_visible()
        self.second.until_idle()
        self.note(own := self.second.hold("awaiting approval"))
        self.second.finish(own)
        return turn, result

    def on_screen(self):
        """How many of other people's messages are showing."""
        tabs = filter(None, [self.first, self.second])
        return sum(len(self._people(tab.log.text_content()) - {self.person}) for tab in tabs)

    def mixed(self):
        """How many prompts, conversations and writes have one person's words under another's."""
        prompts = [" ".join(m.content or "" for m in r.messages) for r in self.stage.model.requests]
        faults = sum(len(self._people(prompt)) > 1 for prompt in prompts)
        said = defaultdict(set)
        with closing(sqlite3.connect(self.stage.database)) as database:
            for id, subject, text in database.execute(
                "select c.id, subject, text from conversations c"
                " join messages on conversation_id = c.id"
            ):
                said[id, subject] |= self._people(text)
        for (_, subject), people in said.items():
            faults += len(people) > 1 or any(subject not in (None, p.name) for p in people)
        made = [(w["user"], self.speakers.get(w["n"])) for w in self.stage.site.writes]
        return faults + sum(bool(p) and user not in (None, p.name) for user, p in made)

    def _people(self, text):
        return {self.speakers[n] for n in map(int, _NUMBER.findall(text)) if n in self.speakers}
