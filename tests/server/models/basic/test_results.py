import html
import json
import re
import shutil
import subprocess

import pytest

from pagehand._contract.rules import ERRORS
from pagehand_server.models.basic import Message, Tool, ToolUse, respond
from support.shared import ROOT


def shown(result, state="succeeded", read_only=True, **why):
    history = [
        Message("user", "?"),
        Message("assistant", calls=[ToolUse("t", {}, state, result, **why)]),
    ]
    return respond(history, [Tool("t", "", {}, read_only=read_only)], lambda _: (1.0,)).text


def test_records_are_a_table_and_the_total_follows():
    items = [{"name": "Mug", "unit_price": 9.5, "url": "/p/mug(1)"}, {"name": "Tin"}]
    assert shown({"items": items, "total": 0.1 + 0.2}) == (
        "| Name | Unit price |\n| --- | ---: |\n| [Mug](/p/mug%281%29) | 9.50 |\n| Tin |  |\n\n"
        "- **Total:** 0.30"
    )


def test_a_record_is_labelled_lines():
    record = {"orderId": 7, "paid": True, "eta": None, "tags": ["a", "b"], "items": []}
    assert shown(record) == (
        "- **Order ID:** 7\n- **Paid:** Yes\n- **Tags:**\n  - a\n  - b\n- **Items:** none"
    )


def test_what_was_left_out_is_said():
    note = {"truncated": "37 of 50 items left out"}
    assert shown([{"n": "a"}, note]) == "| N |\n| --- |\n| a |\n\n(37 of 50 items left out)"
    assert shown({"n": "a", **note}) == "- **N:** a\n\n(37 of 50 items left out)"
    wide = dict.fromkeys("abcdef", "x") | {"story": "long " * 9}
    assert shown([wide]).endswith("Not shown: Story.")


def test_a_wide_table_keeps_its_main_column():
    row = {"id": 1, "complaint": "The lid does not fit"} | dict.fromkeys("abcdef", "x")
    assert "The lid does not fit" in shown([row])
    money = dict.fromkeys(["id", "status", "price", "tax", "fee", "total"], 1)
    assert "Mug" in shown([money | {"name": "Mug"}])


def test_a_list_in_a_text_stays_a_list():
    assert shown("Steps:\n1. Boil *it*\n2) Pour\n* Enjoy") == (
        "Steps:\n\n1. Boil \\*it\\*\n\n2. Pour\n\n- Enjoy"
    )


def test_records_on_display_are_not_repeated():
    rows = [{"name": "Mug"}]
    assert shown(rows, displays=["cards"]) == "Here is what I found."
    assert shown({"rows": rows, "total": 2}, displays=["table"]) == "- **Total:** 2"
    assert "Mug" in shown(rows, displays=["file"])


@pytest.mark.parametrize(
    ("result", "state", "text"),
    [
        ([], "succeeded", "I found nothing."),
        (None, "succeeded", "Done."),
        (False, "succeeded", "No"),
        ({"error": "Sold out"}, "failed", "didn't work: Sold out."),
        ({"error": {"message": "Sold out!"}}, "failed", "didn't work: Sold out!"),
        ({"error": "Timed out", "outcome": "unknown"}, "unknown", "It may have happened"),
        ({"error": "Declined"}, "declined", "Okay, I haven't done that."),
        ({"error": "Expired"}, "expired", "it wasn't done"),
        ({"error": "Stopped"}, "cancelled", "stopped"),
    ],
)
def test_outcomes_are_sentences(result, state, text):
    assert text in shown(result, state, read_only=False)


def test_a_write_that_may_have_happened_keeps_its_cause():
    text = shown({"error": "GET /api"}, "unknown", False, reason="raised", notice="Please sign in.")
    assert "It may have happened" in text and text.endswith("What went wrong: Please sign in.")
    assert "couldn't read its result" in shown({}, "unknown", False, reason="unserializable")


@pytest.mark.parametrize("reason", [*ERRORS, "a reason of a later release"])
def test_an_error_with_a_reason_is_for_developers(reason):
    error = {"error": "GET /api/tasks/ answered 401?"}
    assert not re.search("GET|api|401", shown(error, "failed", reason=reason))
    text = shown(error, "failed", reason=reason, notice="Please sign in first")
    assert text == "Sorry, that didn't work: Please sign in first."


@pytest.mark.parametrize(
    "url", ["javascript:alert(1)", " JavaScript:x", "data:text/html,x", "//host/x", "/\\host", 7]
)
def test_only_a_web_address_becomes_a_link(url):
    assert "](" not in shown([{"name": "Mug", "url": url}])


MARKUP = [
    "**a** _b_ `c` ~~d~~",
    "<img src=x>",
    "![a](/b) [c](/d)",
    "a | b \\| c \\",
    "https://example.com www.example.com a@example.com",
    "&lt; &#60;",
    "# a",
    "- a",
    "+ a",
    "1. a",
    "2) a",
    "---",
    "> a",
]
RENDER = """
import { marked } from "marked";
console.log(JSON.stringify(JSON.parse(process.argv[1]).map((text) => marked.parse(text))));
"""


def test_values_stay_text_in_the_frames_markdown_parser():
    if not shutil.which("node") or not (ROOT / "node_modules" / "marked").exists():
        pytest.skip("needs Node and the web dependencies")
    cases = [
        (text, shown(result))
        for text in MARKUP
        for result in (text, [text], {"key": text}, [{"key": text}], {"error": text})
    ]
    command = ["node", "--input-type=module", "-e", RENDER, json.dumps([m for _, m in cases])]
    pages = json.loads(subprocess.check_output(command, cwd=ROOT))
    for (text, _), page in zip(cases, pages, strict=True):
        # Had any of it been read as markup, no single text node would hold all of it.
        assert any(text in html.unescape(node) for node in re.split(r"<[^>]*>", page)), page
        assert "<a " not in page
