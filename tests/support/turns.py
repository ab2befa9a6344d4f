"""One turn that is held at a step, upset there, and then followed to its end."""

import json
import re
from dataclasses import dataclass
from itertools import count

from playwright.sync_api import Error, expect

from support.fragile import OPENING
from support.script import calling
from support.servers import eventually
from support.visitor import Visitor

STEPS = ["streaming", "awaiting approval", "claimed", "running", "result unsent"]
LEAVING = ["reload", "link", "back"]
UPSETS = [*LEAVING, "duplicate", "cut", "kill"]
#: What can happen in a second tab.
CHANGES = ["sign in", "sign out", "change user"]
#: What the same user can do on a second device, once they have opened the conversation there.
DEVICES = ["device watches", "device reloads", "device leaves"]

# What Playwright says of a page that is left while it looks.
_GONE = "context was destroyed|Cannot find context|[Ff]rame (was|has been|got) detached|DOM\\.\\w+"

#: Each call has an argument of its own, by which its writes are counted.
numbers = count(100_000)


@dataclass
class Turn:
    n: int
    tool: str
    step: str
    upset: str

    @property
    def message(self):
        return calling((self.tool, {"n": self.n}))

    @property
    def interrupted(self):
        """Whether the page went away while it held a write's claim and no result."""
        held = self.step in ("claimed", "running") and self.tool != "read"
        return held and self.upset in LEAVING

    @property
    def withheld(self):
        """Whether someone signed in elsewhere after its claim, and so before it could start."""
        return self.step == "claimed" and self.upset in CHANGES


class Shopper(Visitor):
    def __init__(self, page, stage):
        super().__init__(page, stage)
        self.allow = self.button("Allow")
        self.bubbles = self.log.locator(".bubble")

    def wait(self, condition):
        def look():
            try:
                return condition()
            except Error as error:
                if not re.search(_GONE, error.message):
                    raise
                return None

        # Each look at the log takes several round trips, which slow down the browser itself.
        return eventually(look, lambda _: self.page.wait_for_timeout(60))

    def arrive(self, act):
        """Do what leads to another page, and wait for the chat to show there by itself."""
        self.page.evaluate("window.departed = true; onpageshow = () => { departed = false }")
        act()
        self.page.wait_for_function("!window.departed && !!window.Pagehand", polling=20)
        expect(self.input).to_be_visible()

    def reload(self):
        self.arrive(self.page.reload)

    def link(self):
        name = "Home" if self.page.url.endswith("/other") else "Other"
        self.arrive(self.page.get_by_role("link", name=name).click)

    def back(self):
        # Playwright's own `go_back` waits for a load, and the back-forward cache makes none.
        self.arrive(lambda: self.page.evaluate("setTimeout(() => history.back())"))

    def duplicate(self):
        with self.page.expect_popup() as popup:
            self.page.evaluate("void open(location.href)")
        twin = Shopper(popup.value, self.stage)
        expect(twin.input).to_be_visible()
        return twin

    def cut(self):
        self.stage.line.cut()

    def kill(self):
        self.stage.server.kill()
        self.stage.line.cut()
        self.stage.server.start()

    def allowing(self, condition):
        """Wait for `condition`, and allow any card that comes first."""

        def check():
            if self.allow.is_visible():
                # Unlike `click`, this does not wait for a card that another tab has answered.
                self.allow.evaluate_all("buttons => buttons[0]?.click()")
            return condition()

        return self.wait(check)

    def answered(self, message):
        """The answer to `message`, once it is whole, and the last thing in the log."""
        last = [text.strip() for text in self.bubbles.all_text_contents()[-3:]]
        if last[:2] == [message, OPENING] and last[2:] and self.page.evaluate(_IDLE):
            return self.bubbles.last.text_content().strip().removeprefix("Results: ")
        return None

    def hold(self, step, upset="", tool="write"):
        """Begin a turn, and return once it is at `step`."""
        stage = self.stage
        if step == "awaiting approval":
            tool = "confirmed"
        turn = Turn(next(numbers), tool, step, upset)
        gates = [stage.stream, None, stage.line.claim, stage.site.answer, stage.line.result]
        if gate := gates[STEPS.index(step)]:
            gate.close()
        self.send(turn.message)
        if step == "streaming":
            expect(self.bubbles.last).to_have_text(OPENING[:14])
        elif gate:
            self.allowing(lambda: gate.reached)
        else:
            expect(self.allow).to_be_visible()
        return turn

    def finish(self, turn):
        """What the model said that it got."""
        return json.loads(self.allowing(lambda: self.answered(turn.message)))

    def suffer(self, step, upset, tool="write"):
        """Returns the turn, and the result that reached the model."""
        if upset == "back":
            self.link()
        turn = self.hold(step, upset, tool)
        twin = getattr(self, upset)()
        if twin:
            expect(twin.log).to_contain_text(turn.message)
            self.stage.open_gates()
        # Otherwise the gate stays shut: what it holds never arrives. Only the site has to answer.
        elif upset not in LEAVING:
            self.stage.site.answer.open()
        result = self.finish(turn)
        if twin:
            assert json.loads(twin.wait(lambda: twin.answered(turn.message))) == result
            twin.page.close()
        self.stage.open_gates()
        return turn, result

    def check(self, turn, result):
        written, state = self.stage.written(turn.n), self.stage.call(turn.n)["state"]
        if turn.interrupted:
            assert state == "unknown" == result.get("outcome"), (turn, state, result)
            assert written == (turn.step == "running")
            expect(self.log.locator(".activity").last).to_contain_text("may have happened")
        else:
            assert (state, result) == ("succeeded", turn.n), (turn, state, result)
            assert written == (turn.tool != "read")
        assert self.bubbles.all_text_contents().count(turn.message) == 1
        assert self.thrown == [], self.thrown


_IDLE = "Pagehand.status === 'idle'"
