"""The form on a card. `tests/server/http/test_editing.py` has the server's rules."""

import json
import re
from pathlib import Path

from playwright.sync_api import expect

from support.axe import violations
from support.script import DONE, calling
from support.visitor import Visitor

LINE = {
    "type": "object",
    "properties": {"product": {"enum": ["mug", "tea"]}, "quantity": {"type": "integer"}},
    "required": ["product"],
}
SCHEMA = {
    "type": "object",
    "$defs": {"Line": LINE},
    "properties": {
        "boxes": {"type": "integer", "minimum": 1, "description": "How many to send."},
        "code": {"type": "string", "pattern": "^[A-Z]+$"},
        "note": {"anyOf": [{"type": "string"}, {"type": "null"}]},
        "day": {"type": "string", "format": "date"},
        "gift": {"type": "boolean"},
        "lines": {"type": "array", "items": {"$ref": "#/$defs/Line"}},
    },
    "required": ["boxes"],
}
TOOLS = f"""window.ran = [];
Pagehand.registerTool({{name: "ship", description: "Ship.", parameters: {json.dumps(SCHEMA)},
  confirm: "Ship {{boxes}} boxes?", handler: (given) => ran.push(given)}});"""
GUESS = {"boxes": 1, "note": "two\r\nlines", "lines": [{"product": "mug"}], "extra": [None, ""]}


def test_the_handler_gets_exactly_what_the_form_held(visitor, stage):
    visitor.open(stage.publish(javascript=TOOLS)).send(calling(("ship", GUESS)))
    expect(visitor.button("Allow")).to_be_visible()
    assert not any("edit.js" in url for url in visitor.requests)
    visitor.button("Edit").click()
    field = visitor.frame.get_by_label
    expect(field("boxes")).to_be_focused()
    expect(field("boxes")).to_be_in_viewport()
    expect(field("extra")).to_have_value('[null,""]')

    field("boxes").fill("0")
    field("day").fill("2027-03-01")
    visitor.button("Allow").click()
    expect(field("boxes")).to_have_accessible_description("Enter 1 or more.")
    expect(field("day")).to_have_value("2027-03-01")

    field("boxes").fill("03")
    expect(visitor.log).to_contain_text("Ship 3 boxes?")
    field("code").fill("lower")
    visitor.button("Allow").click()
    expect(field("code")).to_be_focused()
    expect(field("code")).to_have_accessible_description("This is not in the expected format.")
    field("code").fill("")
    field("gift").select_option(label="No")
    visitor.button("Add").click()
    field("lines 2", exact=True).get_by_label("product").select_option("tea")
    field("lines 2", exact=True).get_by_label("quantity").fill("2")
    visitor.button("Remove: lines 1").click()
    visitor.send("yes")
    expect(visitor.log).to_contain_text("Press “Allow”")
    expect(field("boxes")).to_have_value("03")
    assert violations(visitor.page.frames[1]) == []
    assert visitor.page.evaluate("ran") == []

    visitor.button("Allow").click()
    expect(visitor.log).to_contain_text(DONE)
    changes = {"boxes": 3, "day": "2027-03-01", "gift": False}
    allowed = GUESS | changes | {"lines": [{"product": "tea", "quantity": 2}]}
    assert visitor.page.evaluate("ran") == [allowed]
    assert stage.results[0]["arguments"] == allowed


REPLIES = (Path(__file__).parents[1] / "pages" / "replies.py").read_text()
BODY = "\n".join(f"Line {number}" for number in range(1, 9))
POST = {
    "reply": {"ticket": 7, "body": BODY, "cc": ["ada@example.com", "bo@example.com"]},
    "due_date": "2027-03-01",
    "subject": "Your kettle",
    "call_at": "2027-03-14T09:00:00",
    "refund": 5,
    "is_public": True,
    "priority": "high",
}


def test_typed_arguments_read_well_and_an_edit_is_what_was_typed(browser, stage):
    with browser.new_context(timezone_id="America/Chicago") as context:
        visitor = Visitor(context.new_page(), stage).open(stage.publish(python=REPLIES))
        visitor.send(calling(("post_reply", POST)))
        card, field = visitor.log.locator(".card"), visitor.frame.get_by_label
        expect(card).to_contain_text("Post on ticket 7, due March 1, 2027?", timeout=120_000)
        labels = ["Reply", "Body", "Cc", "Subject", "Call at", "Refund", "Is public", "Priority"]
        expect(card.get_by_role("term")).to_have_text(labels)
        expect(card.get_by_role("listitem")).to_have_text(POST["reply"]["cc"])
        expect(card).to_contain_text(re.compile(r"March 14, 2027 at 9:00\sAMRefund5Is publicYes"))
        assert BODY in card.inner_text()
        assert violations(visitor.page.frames[1]) == []

        visitor.button("Edit").click()
        assert field("body").evaluate("box => box.scrollHeight <= box.clientHeight")
        expect(field("priority").get_by_role("option")).to_have_text(["", "low", "high"])
        field("priority").select_option("")
        field("subject").fill("")
        field("signature").fill("")
        field("refund").fill("19.90")
        # Chicago's clocks skip this time, which must not matter to a time that has no zone.
        field("call_at").fill("2027-03-14T02:30")
        field("ticket").fill("abc")
        visitor.button("Allow").click()
        expect(field("ticket")).to_have_accessible_description("Enter a whole number.")
        field("ticket").fill("01234567890123456789")
        field("body").fill("damn")
        visitor.button("Allow").click()
        expect(card.get_by_role("group", name="reply")).to_contain_text("Please keep it polite.")
        assert violations(visitor.page.frames[1]) == []
        field("body").fill(" One\nTwo ")
        visitor.button("Allow").click()
        expect(visitor.log).to_contain_text(DONE)
        reply = POST["reply"] | {"ticket": 1234567890123456789, "body": " One\nTwo "}
        assert stage.results[0]["result"] == [reply, "", "2027-03-14T02:30:00", "19.90", None, ""]
        visitor.page.reload()
        expect(visitor.log.locator(".receipt")).to_contain_text("6789, due March 1, 2027?")


def test_a_card_whose_code_did_not_load_can_be_fetched_again(visitor, stage):
    visitor.page.route("**/cards.js", lambda route: route.abort())
    visitor.open(stage.publish(javascript=TOOLS)).send(calling(("ship", GUESS)))
    visitor.button("Retry").click()
    visitor.button("Allow").click()
    expect(visitor.log).to_contain_text(DONE)
