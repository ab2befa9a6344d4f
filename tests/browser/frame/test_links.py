"""A link that the model wrote to another origin asks before it opens."""

from playwright.sync_api import expect

from support.axe import violations


def test_every_way_of_following_a_link_asks_first(visitor, stage):
    page = visitor.page
    stage.publish(path="/c")
    address = stage.origin.replace("127.0.0.1", "localhost") + "/c?d=" + "secret" * 40
    host = address.split("/")[2]
    visitor.open(stage.publish()).ask(f"say [{stage.origin}/account]({address})")
    link = visitor.log.get_by_role("link")
    expect(link).to_have_text(f"{stage.origin}/account ({host})")
    assert link.get_attribute("href") is None
    question = visitor.frame.get_by_role("dialog", name="Open this link?")

    for follow in (
        link.click,
        lambda: link.click(button="middle"),
        lambda: link.click(modifiers=["Control"]),
        lambda: link.press("Enter"),
    ):
        follow()
        expect(question.locator("code")).to_have_text(address)
        expect(visitor.button("Cancel")).to_be_focused()
        page.keyboard.press("Escape")
        expect(question).to_have_count(0)
        expect(link).to_be_focused()
    assert page.context.pages == [page]

    link.click()
    assert violations(page.frames[1]) == []
    with page.context.expect_page() as opened:
        visitor.button("Open link").click()
    expect(opened.value).to_have_url(address)
    assert opened.value.evaluate("[opener, document.referrer]") == [None, ""]
    expect(question).to_have_count(0)
