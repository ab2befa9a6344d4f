"""The Django admin with `PAGEHAND["admin"]`, and a scripted model."""

from playwright.sync_api import expect

from support.script import obey
from support.todo_admin import PASSWORD, TITLES, mark_ticked_rows, sign_in, tick, todo_admin
from support.visitor import Visitor

ASKED = "Open a new user's form and fill it in"


def open_and_fill(request):
    if not request.results:
        return [("navigate", {"path": "/admin/auth/user/add/"})]
    if "opened" in request.results[0]:
        return [("fill_form", {"username": "grace"})]
    return "Choose a password, and press Save."


def test_a_stock_admin_opens_and_fills_a_form_and_the_conversation_goes_on(page, tmp_path):
    with todo_admin(tmp_path, stock=True) as stage:
        visitor, stage.script = Visitor(page, stage), open_and_fill
        sign_in(page, stage)
        visitor.launcher.click()
        visitor.send(ASKED)
        visitor.button("Allow").click()
        expect(visitor.log).to_contain_text("press Save")
        expect(page.get_by_label("Username")).to_have_value("grace")

        for name in ("password1", "password2"):
            page.locator(f"[name={name}]").fill(PASSWORD)
        page.get_by_role("button", name="Save", exact=True).click()
        expect(page.locator(".messagelist")).to_contain_text("“grace” was added successfully")
        expect(visitor.log).to_contain_text("press Save")
        stage.script = obey
        visitor.ask("say She is saved.")
        expect(visitor.log).to_contain_text("She is saved.")
        assert stage.model.requests[-1].messages[0].content == ASKED
        assert not any(PASSWORD in str(request.raw) for request in stage.model.requests)
        assert any(url.endswith("/pagehand/identity/") for url in visitor.requests)

        page.get_by_role("button", name="Log out").click()
        expect(
            page.get_by_role("link", name="Log in again").or_(page.get_by_label("Username"))
        ).to_be_visible()
        page.goto(f"{stage.admin}/login/")
        expect(page.locator("pagehand-chat")).to_have_count(0)
        assert "token" not in page.evaluate("sessionStorage['pagehand:shop']")
        assert visitor.thrown == []


def test_a_short_tool_changes_the_ticked_rows_behind_a_preview(page, tmp_path):
    with todo_admin(tmp_path, stock=False) as stage:
        visitor, stage.script = Visitor(page, stage), mark_ticked_rows
        sign_in(page, stage)
        visitor.open(f"{stage.admin}/todo/task/")
        tick(page, TITLES[1], TITLES[4])
        visitor.send("Mark these as done")
        expect(visitor.log).to_contain_text("Mark 2 tasks as done?")
        expect(visitor.log.locator("tbody tr")).to_contain_text([TITLES[1], TITLES[4]])
        done = page.locator("#result_list tr:has(img[alt=True]) th")
        expect(done).to_have_count(0)

        visitor.button("Allow").click()
        expect(visitor.log).to_contain_text("They are done.")
        expect(done).to_have_text([TITLES[1], TITLES[4]])
        assert visitor.thrown == []
