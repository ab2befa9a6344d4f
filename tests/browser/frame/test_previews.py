"""Previews, several cards and receipts. `tests/web/frame/cards.test.mjs` has their rules."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from pagehand_server import sign_identity
from pagehand_server.cli.check import run_check
from support.axe import violations
from support.displays import stored
from support.script import DONE, calling
from support.stage import staged
from support.visitor import Visitor

TOOLS = (Path(__file__).parents[1] / "pages" / "previews.js").read_text()
PYTHON = """
import js, pagehand
chat = pagehand.get_instance()

async def about(status: int, call: pagehand.Call):
    if status == 409:
        raise pagehand.ToolError("It is locked.")
    found = await pagehand.request("GET", f"/api/status/{status}")
    return pagehand.Confirm("Look it over?", show=pagehand.Table([found]))

@chat.tool(confirm=about)
def change(status: int, call: pagehand.Call):
    "Change something."
    return status

@chat.tool(confirm=lambda sheet: f"Import {sheet.data.decode()}?")
def upload(sheet: pagehand.File):
    "Import a sheet."
    return len(sheet.data)
"""
NO_PREVIEW = "A preview of this action could not be made."


class Approver(Visitor):
    def __init__(self, page, stage):
        super().__init__(page, stage)
        self.cards = self.log.locator(".card")
        self.receipts = self.log.locator(".receipt")
        self.allow = self.log.get_by_role("button", name="Allow", exact=True)
        self.sent = []
        page.on("request", lambda request: self.sent.append(request.post_data or ""))

    def retire(self, *ids):
        self.send(calling(*(("retire", {"id": id}) for id in ids)))

    def type_id(self, id):
        if self.button("Edit").is_visible():
            self.button("Edit").click()
        self.cards.get_by_label("id").fill(str(id))

    def ran(self):
        return self.page.evaluate("ran")

    def expect_no_preview(self, argument):
        expect(self.cards).to_contain_text(NO_PREVIEW)
        expect(self.cards).to_contain_text("Check this carefully.")
        expect(self.cards.get_by_role("definition")).to_have_text(str(argument))
        expect(self.allow).to_be_enabled()


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PAGEHAND_IDENTITY_SECRET", "s" * 32)
        with staged(tmp_path_factory.mktemp("stage"), {"history": True}) as stage:
            yield stage


@pytest.fixture
def visitor(page, stage):
    visitor = Approver(page, stage).open(stage.publish(javascript=TOOLS))
    yield visitor
    assert visitor.thrown == []
    assert not [body for body in visitor.sent if "secret" in body]


def test_a_preview_and_its_receipt_stay_in_the_browser_until_displays_go(visitor):
    visitor.retire(1)
    expect(visitor.cards).to_contain_text("Retire secret-1?")
    expect(visitor.cards.get_by_role("cell", name="secret-1")).to_be_visible()
    visitor.button("Details").click()
    expect(visitor.cards.get_by_role("definition")).to_have_text("1")
    assert violations(visitor.page.frames[1]) == []
    visitor.allow.click()
    expect(visitor.log).to_contain_text(DONE)
    visitor.retire(2)
    expect(visitor.allow).to_be_enabled()
    visitor.button("Decline").click()
    expect(visitor.log.get_by_text(DONE)).to_have_count(2)
    assert visitor.ran() == [1]

    visitor.page.reload()
    expect(visitor.receipts).to_contain_text(["secret-1?Allowed", "secret-2?Declined"])
    expect(visitor.log).to_contain_text("Retiring device 1")
    visitor.button("Details").first.click()
    expect(visitor.receipts.get_by_role("cell", name="secret-1")).to_be_visible()
    assert violations(visitor.page.frames[1]) == []
    assert "secret" in stored(visitor.page)
    visitor.page.evaluate("Pagehand.reset()")
    visitor.wait(lambda: "secret" not in stored(visitor.page))


def test_an_edit_is_allowed_only_under_its_own_preview(visitor):
    visitor.retire(1)
    expect(visitor.allow).to_be_enabled()
    visitor.page.evaluate("hold(2)")
    visitor.type_id(2)
    expect(visitor.allow).to_be_disabled()
    expect(visitor.cards).not_to_contain_text("secret-1")
    visitor.type_id(404)
    expect(visitor.cards).to_contain_text("No such device.")
    visitor.type_id(3)
    expect(visitor.cards).to_contain_text("Retire secret-3?")
    # A field that changes without an event is noticed at the press, which then does not count.
    visitor.cards.get_by_label("id").evaluate("input => input.value = 4")
    visitor.allow.click()
    expect(visitor.cards).to_contain_text("Retire secret-4?")
    assert visitor.ran() == []
    visitor.allow.click()
    expect(visitor.log).to_contain_text(DONE)
    assert visitor.ran() == [4]
    expect(visitor.log).to_contain_text("Retiring device 4")


def test_a_slow_preview_disables_allow_and_never_replaces_a_newer_one(visitor):
    visitor.page.evaluate("hold(1)")
    visitor.retire(1)
    expect(visitor.allow).to_be_disabled()
    expect(visitor.cards.get_by_role("definition")).to_have_text("1")
    visitor.type_id(2)
    expect(visitor.cards).to_contain_text("Retire secret-2?")
    visitor.page.evaluate("release(1)")
    visitor.allow.click()
    expect(visitor.receipts).to_contain_text("Retire secret-2?")
    visitor.wait(lambda: visitor.ran() == [2])


def test_a_page_load_makes_the_preview_again_for_the_models_arguments(visitor):
    visitor.retire(1)
    expect(visitor.allow).to_be_enabled()
    visitor.type_id(2)
    expect(visitor.cards).to_contain_text("Retire secret-2?")
    visitor.page.evaluate("localStorage.prefix = 'secret-renamed'")
    visitor.page.reload()
    expect(visitor.cards).to_contain_text("Retire secret-renamed-1?")
    visitor.allow.click()
    visitor.wait(lambda: visitor.ran() == [1])


def test_a_second_device_has_its_own_preview_and_no_receipt_of_another(page, stage):
    head = stage.loader(f'data-key="shop" data-identity="{sign_identity("ada")}"')
    url = stage.publish(javascript=TOOLS, head=head, path="/ada")
    laptop = Approver(page, stage).open(url)
    laptop.retire(1, 2)
    # This Allow waits for the first card, so the phone can answer the same call before it is sent.
    laptop.allow.nth(1).click()
    expect(laptop.receipts).to_contain_text("Retire secret-2?")
    page.route("**/api/conversation?*", lambda route: route.abort())
    with page.context.browser.new_context() as other:
        phone = Approver(other.new_page(), stage).open(url)
        phone.button("History").click()
        phone.frame.get_by_role("listitem").get_by_role("button").first.click()
        expect(phone.cards).to_contain_text(["Retire secret-1?", "Retire secret-2?"])
        phone.button("Edit").nth(1).click()
        phone.cards.nth(1).get_by_label("id").fill("7")
        expect(phone.cards.nth(1)).to_contain_text("Retire secret-7?")
        phone.button("Allow all").click()
        expect(phone.log).to_contain_text(DONE)
        assert phone.ran() == [1, 7]
    page.unroute("**/api/conversation?*")
    expect(laptop.log).to_contain_text(DONE)
    expect(laptop.receipts.nth(1)).to_contain_text("Retiring device 7")
    expect(laptop.log).not_to_contain_text("secret")
    assert laptop.ran() == []


def test_a_page_without_the_tool_says_so(visitor, stage):
    visitor.retire(1)
    expect(visitor.allow).to_be_enabled()
    visitor.page.goto(stage.publish(path="/bare"))
    visitor.expect_no_preview(1)


def test_a_fault_leaves_a_dangerous_card(visitor):
    visitor.retire(500)
    visitor.expect_no_preview(500)
    assert visitor.logged("secret-fault")
    visitor.allow.click()
    expect(visitor.log).to_contain_text(DONE)


def test_a_preview_past_its_deadline_leaves_a_dangerous_card(visitor):
    visitor.page.evaluate("hold(1)")
    visitor.send(calling(("hurry", {"id": 1})))
    visitor.expect_no_preview(1)
    assert visitor.logged("timed out")


def test_its_own_error_fails_the_call_without_a_card(visitor):
    assert "No such device." in visitor.call("retire", id=404)["error"]
    expect(visitor.receipts).to_have_count(0)
    assert visitor.ran() == []


def test_allow_all_leaves_out_danger_and_stops_at_a_failure(visitor):
    visitor.retire(1, 9, 2, 13, 3)
    expect(visitor.cards).to_have_count(5)
    expect(visitor.button("Allow all")).to_be_enabled()
    assert violations(visitor.page.frames[1]) == []
    visitor.button("Allow all").click()
    expect(visitor.log.locator("[data-state=succeeded]")).to_have_count(1)
    expect(visitor.cards).to_contain_text("Retire secret-9?")
    assert visitor.ran() == [1]
    visitor.allow.click()
    expect(visitor.cards).to_contain_text("Retire secret-3?")
    assert visitor.ran() == [1, 9, 2, 13]
    visitor.button("Decline").click()
    expect(visitor.log).to_contain_text(DONE)
    assert visitor.ran() == [1, 9, 2, 13]


def test_python_previews_with_a_declarations_file(page, stage, tmp_path):
    (tmp_path / "tools.py").write_text(PYTHON)
    assert run_check(tmp_path / "tools.py", tmp_path / "tools.json") == 0
    stage.site.files["/tools.json"] = (tmp_path / "tools.json").read_text("utf-8")
    head = stage.loader('data-key="shop" data-declarations="/tools.json"')
    visitor = Approver(page, stage).open(stage.publish(python=PYTHON, head=head))
    visitor.send(calling(*(("change", {"status": status}) for status in (200, 409, 404))))
    expect(visitor.cards.get_by_role("cell")).to_have_text("No such order", timeout=120_000)
    expect(visitor.cards).to_contain_text(["Look it over?", NO_PREVIEW])
    visitor.button("Allow all").click()
    expect(visitor.cards).to_have_count(1)
    visitor.allow.click()
    expect(visitor.log).to_contain_text(DONE)
    assert stage.results == [200, {"error": "Error executing tool: It is locked."}, 404]

    visitor.send(calling(("upload", {})))
    expect(visitor.allow).to_be_disabled()
    for text in ("tea", "coffee"):
        file = {"name": "a.csv", "mimeType": "text/csv", "buffer": text.encode()}
        visitor.cards.get_by_label("sheet").set_input_files(file)
        expect(visitor.cards).to_contain_text(f"Import {text}?")
    visitor.allow.click()
    visitor.wait(lambda: stage.results == [6])
    assert "No such order" not in json.dumps(visitor.sent)
    assert not [line for line in visitor.console if "stale" in line]
