"""What a visitor does with an answer, while it streams and afterwards."""

from playwright.sync_api import expect

ANSWER = "[a](#a) Bold **words** follow.\n\n```sh\npip install x\n```\n\nThe end."


def test_a_selection_and_a_click_hold_while_the_answer_goes_on(visitor, stage, halting):
    page = visitor.page
    visitor.open(stage.publish())
    visitor.send("say " + ANSWER + "\n\nMore." * 40)
    link = visitor.log.get_by_role("link", name="a")
    link.hover()
    page.mouse.down()
    link.evaluate("link => getSelection().selectAllChildren(link)")
    halting.set()
    visitor.until_idle()
    expect(visitor.button("Copy").last).to_be_attached()
    assert link.evaluate("() => String(getSelection())") == "a"
    page.mouse.up()
    expect(page).to_have_url(f"{stage.origin}/#a")


def test_an_answer_and_its_code_can_be_copied(visitor, stage):
    def pasted():
        visitor.input.fill("")
        visitor.input.press("ControlOrMeta+V")
        return visitor.input.input_value()

    visitor.open(stage.publish())
    visitor.ask("say " + ANSWER)
    visitor.button("Copy code").click()
    expect(visitor.log.locator(".copied")).to_be_visible()
    assert pasted() == "pip install x"

    # As on plain HTTP.
    visitor.page.frames[1].evaluate("delete Navigator.prototype.clipboard")
    visitor.log.get_by_role("button", name="Copy", exact=True).click()
    assert pasted() == ANSWER


def test_the_chat_follows_its_end_until_the_visitor_scrolls_up_and_again_on_a_message(
    visitor, stage
):
    visitor.open(stage.publish())
    visitor.ask("say " + "A line.\n\n" * 30 + "Last.")
    last = visitor.log.get_by_text("Last.", exact=True)
    expect(last).to_be_in_viewport()
    last.hover()
    visitor.page.mouse.wheel(0, -400)
    expect(last).not_to_be_in_viewport()
    visitor.page.evaluate("Pagehand.sendMessage('say Back')")
    expect(visitor.log.get_by_text("Back", exact=True)).to_be_in_viewport()
