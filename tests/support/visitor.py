"""Uses the chat as a visitor does, by the names that the interface promises."""

from playwright.sync_api import expect

from support.script import calling
from support.servers import eventually


class Visitor:
    def __init__(self, page, stage=None):
        self.page, self.stage = page, stage
        self.console, self.thrown, self.requests = [], [], []
        page.on("console", lambda message: self.console.append(message.text))
        page.on("pageerror", lambda error: self.thrown.append(str(error)))
        page.on("request", lambda request: self.requests.append(request.url))
        self.launcher = page.get_by_role("button", name="Open chat")
        self.frame = page.frame_locator("iframe[title=Chat]")
        self.log = self.frame.get_by_role("log")
        self.input = self.frame.get_by_role("textbox", name="Message")

    def button(self, name):
        return self.frame.get_by_role("button", name=name)

    def open(self, url):
        self.page.goto(url)
        self.launcher.click()
        expect(self.input).to_be_visible()
        return self

    def send(self, text):
        def try_to_type():
            self.input.fill(text)
            return self.input.input_value() or not text

        # On a busy machine Chromium may learn late that the frame has the focus. It then gives
        # Playwright's text to the page around it.
        self.wait(try_to_type)
        self.input.press("Enter")

    def wait(self, condition):
        return eventually(condition, lambda seconds: self.page.wait_for_timeout(seconds * 1000))

    def until_idle(self):
        self.wait(lambda: self.page.evaluate("Pagehand.status") == "idle")

    def ask(self, text):
        """Send, and wait for the whole answer."""
        asked = len(self.stage.model.requests)
        self.send(text)
        self.wait(lambda: len(self.stage.model.requests) > asked)
        self.until_idle()

    def call(self, name, /, **arguments):
        """Have the model call a tool. Returns what the model got back."""
        self.ask(calling((name, arguments)))
        [result] = self.stage.results
        return result

    def offered(self):
        self.ask("What can you do?")
        return self.stage.model.requests[-1].tools

    def logged(self, *parts):
        return self.wait(lambda: [m for m in self.console if all(part in m for part in parts)])
