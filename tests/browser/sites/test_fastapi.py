"""examples/fastapi, with the `basic` model."""

from playwright.sync_api import expect

from support.examples import answer, conversation_status, copy_example, sign_in, uvicorn
from support.servers import eventually
from support.visitor import Visitor
from support.wheels import NO_MIRROR


def test_from_signing_in_to_signing_out_in_one_page(tmp_path, page):
    port, config = copy_example("fastapi", tmp_path), tmp_path / "pagehand.toml"
    config.write_text(f'packages_url = "{NO_MIRROR}"\n{config.read_text()}')
    with uvicorn("main:app", port, tmp_path) as origin:
        assistant, api = f"{origin}/assistant", page.request
        eventually(lambda: api.get(f"{assistant}/api/operations?site=todo").ok)
        visitor = Visitor(page).open(origin)
        expect(answer(visitor, "What are my tasks?")).to_contain_text("not signed in")
        assert conversation_status(visitor, assistant, "todo") == 200

        wrong = {"username": "demo", "password": "wrong"}
        assert api.post(f"{origin}/api/session", data=wrong).status == 401
        sign_in(page, "demo", "demo-password")
        answer(visitor, "Add a task to water the plants", allow=True)
        expect(page.locator("#tasks li")).to_have_text(["water the plants"])
        expect(answer(visitor, "What are my tasks?")).to_contain_text("water the plants")
        assert api.post(f"{origin}/api/tasks", data={"title": "No token"}).status == 403

        answer(visitor, "Add a task to feed the cat", allow=True)
        visitor.send("Delete task 2")
        expect(visitor.log.get_by_text("Delete “feed the cat”?")).to_be_visible()
        visitor.button("Allow").click()
        expect(page.locator("#tasks li")).to_have_text(["water the plants"])
        visitor.until_idle()

        identity = api.get(f"{origin}/api/session").json()["identity"]
        assert conversation_status(visitor, assistant, "todo", identity) == 200
        assert conversation_status(visitor, assistant, "todo") == 403

        page.get_by_role("button", name="Sign out").click()
        expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
        expect(visitor.log).not_to_contain_text("water the plants")
        expect(answer(visitor, "What are my tasks?")).to_contain_text("not signed in")
        assert [url for url in visitor.requests if not url.startswith(origin)] == []
        assert visitor.thrown == []
