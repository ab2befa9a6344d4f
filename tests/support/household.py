"""People who take turns at a browser with two tabs and a phone, and whose words must never meet."""

import re
import sqlite3
from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass

from playwright.sync_api import expect

from support.turns import CHANGES, DEVICES, Shopper, numbers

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
        if upset in DEVICES:
            return self._use_second_device(step, upset, tool)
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
            expect(first.button("Reload")).to_be_visible()
            stage.open_gates()
            # What was under way ends as it would have, and the reload interrupts nothing.
            first.until_idle()
            first.arrive(first.button("Reload").click)
            result = first.finish(turn)
        else:
            self.person = Person(name or None)
            expect(first.bubbles).to_have_count(0)
            stage.open_gates()
            if name:
                first.arrive(first.button("Reload").click)
            expect(first.input).to_be_visible()
        self.second.until_idle()
        self.note(own := self.second.hold("awaiting approval"))
        self.second.finish(own)
        return turn, result

    def _use_second_device(self, step, act, tool):
        """The first tab's turn must end as if nobody had looked on, unless a card is answered."""
        first, stage = self.first, self.stage
        if not self.person.name:
            self.person.name = f"user{next(numbers)}"
            first.arrive(lambda: first.page.goto(f"{stage.origin}/become?user={self.person.name}"))
            first.until_idle()
            self._changed = True
        turn = first.hold(step, act, tool)
        with first.page.context.browser.new_context() as other:
            phone = Shopper(other.new_page(), stage)
            phone.open(f"{stage.origin}/become?user={self.person.name}")
            phone.button("History").click()
            phone.frame.get_by_role("listitem").first.get_by_role("button").first.click()
            expect(phone.log).to_contain_text(turn.message)
            if act == "device reloads":
                phone.reload()
                expect(phone.log).to_contain_text(turn.message)
            elif act == "device leaves":
                phone.button("New conversation").click()
                expect(phone.log).to_be_empty()
            stage.open_gates()
            if act != "device leaves":
                (phone if step == "awaiting approval" else first).finish(turn)
                phone.wait(lambda: phone.answered(turn.message))
            return turn, first.finish(turn)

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
