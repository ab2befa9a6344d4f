"""What the visitor sees, and where the keyboard is, once a tool has opened another page."""

from playwright.sync_api import expect

from support.script import DONE, calling

TOOLS = """
Pagehand.registerTool({name: "load", description: "Go.", confirm: true,
  handler: ({to}) => location.assign(to)});
Pagehand.registerTool({name: "route", description: "Go.", confirm: true, handler({to}) {
  history.pushState(null, "", to);
  Object.assign(document.querySelector("h1"), {tabIndex: -1}).focus();
}});
"""


def go(visitor, tool, to):
    visitor.button("New conversation").click()
    visitor.send(calling((tool, {"to": to})))
    visitor.button("Allow").press("Enter")
    visitor.page.wait_for_url(f"**{to}")


def test_the_focus_returns_to_the_message_box(visitor, stage):
    stage.publish(javascript=TOOLS, path="/next")
    visitor.open(stage.publish(javascript=TOOLS))
    for tool, to in [("load", "/next"), ("route", "/")]:
        go(visitor, tool, to)
        expect(visitor.log).to_contain_text(DONE)
        expect(visitor.page.locator("iframe")).to_be_focused()
        expect(visitor.input).to_be_focused()
        visitor.page.keyboard.type(tool)
        expect(visitor.input).to_have_value(tool)
    visitor.page.reload()
    expect(visitor.log).to_contain_text(DONE)
    expect(visitor.page.locator("iframe")).not_to_be_focused()


def test_a_phone_shows_the_page_with_the_chat_a_tap_away(visitor, stage):
    visitor.page.set_viewport_size({"width": 375, "height": 667})
    stage.publish(javascript=TOOLS, path="/next")
    visitor.open(stage.publish(javascript=TOOLS))
    for tool, to in [("load", "/next"), ("route", "/")]:
        go(visitor, tool, to)
        visitor.until_idle()
        expect(visitor.input).to_be_hidden()
        expect(visitor.page.locator("[data-unread]")).to_be_attached()
        visitor.launcher.click()
        expect(visitor.page.locator("[data-unread]")).to_have_count(0)
        expect(visitor.log).to_contain_text(DONE)
    go(visitor, "route", "/?colour=red")
    visitor.until_idle()
    expect(visitor.log.get_by_text(DONE)).to_be_visible()


def test_navigate_in_a_site_that_lives_in_a_folder(visitor, stage):
    switch = "Pagehand.init({builtInTools: {navigate: true}})"
    links = '<a href="../cart.html">Cart</a> <a href="https://other.example/">Partner</a>'
    stage.publish(path="/shop/")
    head = stage.loader('data-key="shop"') + f"<script>{switch}</script>"
    visitor.open(stage.publish(head=head, body=links, path="/shop/tea/green.html"))
    for path, cause in [("https://other.example/", "Only pages"), ("partner", "no link called")]:
        visitor.button("New conversation").click()
        assert cause in visitor.call("navigate", path=path)["error"]
    visitor.send(calling(("navigate", {"path": "the home page"})))
    visitor.button("Allow").click()
    expect(visitor.page).to_have_url(f"{stage.origin}/shop/")
