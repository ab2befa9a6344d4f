"""The form on a card. `tests/server/http/test_editing.py` has the server's rules."""

import json

from playwright.sync_api import expect

from support.axe import violations
from support.script import DONE, calling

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
    expect(visitor.log.get_by_role("alert")).to_contain_text("boxes")
    expect(field("day")).to_have_value("2027-03-01")

    field("boxes").fill("3")
    expect(visitor.log).to_contain_text("Ship 3 boxes?")
    field("code").fill("lower")
    visitor.button("Allow").click()
    expect(field("code")).to_be_focused()
    field("code").fill("")
    field("gift").select_option(label="No")
    visitor.button("Add").click()
    field("lines 2", exact=True).get_by_label("product").select_option("tea")
    field("lines 2", exact=True).get_by_label("quantity").fill("2")
    visitor.button("Remove: lines 1").click()
    visitor.send("yes")
    expect(visitor.log).to_contain_text("Press “Allow”")
    expect(field("boxes")).to_have_value("3")
    assert violations(visitor.page.frames[1]) == []
    assert visitor.page.evaluate("ran") == []

    visitor.button("Allow").click()
    expect(visitor.log).to_contain_text(DONE)
    changes = {"boxes": 3, "day": "2027-03-01", "gift": False}
    allowed = GUESS | changes | {"lines": [{"product": "tea", "quantity": 2}]}
    assert visitor.page.evaluate("ran") == [allowed]
    assert stage.results[0]["arguments"] == allowed
