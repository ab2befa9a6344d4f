"""A write is offered plainly only if it accounts for the whole message."""

from dataclasses import replace

import pytest

from bench.visitors import WRONG_WRITE, judge
from pagehand_server.models.basic import Tool, ToolUse

TITLE = {"properties": {"title": {"type": "string"}}, "required": ["title"]}


def test_no_wrong_write_is_offered_without_doubt(embed):
    verdicts = list(judge(embed, tuning=True))
    assert len(verdicts) == 75
    assert [key for verdict, key, _ in verdicts if verdict == WRONG_WRITE] == []


@pytest.mark.parametrize(
    ("text", "name", "arguments"),
    [
        ("remove a mug", "remove_from_cart", {"product": "mug", "quantity": 1}),
        ("take a blue cup out", "remove_from_cart", {"product": "blue cup", "quantity": 1}),
        ("remove the mugs", "remove_from_cart", {"product": "mugs"}),
        ("add the 3 cup teapot", "add_to_cart", {"product": "3 cup teapot"}),
        ("Could you cancel order 1043, please?", "cancel_order", {"order_id": "1043"}),
    ],
)
def test_a_plain_request_gets_a_plain_card(converse, site, text, name, arguments):
    reply = converse(site("tea")).say(text)
    assert (reply.text, reply.calls) == ("", (ToolUse(name, arguments),))


@pytest.mark.parametrize(
    ("text", "arguments", "said"),
    [
        ("two mugs please", {"product": "mugs", "quantity": 2}, "not sure"),
        ("one more sencha", {"product": "sencha", "quantity": 1}, "not sure"),
        ("add a mug for my mum", {"product": "mug"}, "I did not use: for my mum."),
        ("add 2 mugs every week", {"product": "mugs", "quantity": 2}, "not use: every week."),
        ("add a pair of mugs", {"product": "mugs"}, "I did not use: pair."),
        ("add 5 mugs instead", {"product": "mugs", "quantity": 5}, "I did not use: instead."),
        ("add 500 mugs", {"product": "mugs"}, "I did not use: 500."),
        ("don't add the mug, add the whisk", {"product": "whisk"}, "I did not use: don't add"),
    ],
)
def test_a_guess_opens_the_form(converse, site, text, arguments, said):
    reply = converse(site("tea")).say(text)
    [call] = reply.calls
    assert (call.name, call.arguments) == ("add_to_cart", arguments)
    assert call.asks and said in reply.text


@pytest.mark.parametrize("marked", [True, False])
@pytest.mark.parametrize(
    "text",
    [
        "Don't send 50 to savings",
        "Please do not transfer 50 from checking to savings",
        "no, never move 50 to savings",
        "I don't want you to freeze my card",
    ],
)
def test_what_is_forbidden_is_not_offered(converse, site, text, marked):
    tools = [replace(tool, read_only=tool.read_only and marked) for tool in site("bank")]
    reply = converse(tools).say(text)
    assert not reply.calls and not reply.choices


@pytest.mark.parametrize(
    "text", ["remove all but one mug", "drop the mugs to 1", "remove mugs until only 2 are left"]
)
def test_a_small_word_that_changes_a_write_opens_the_form(converse, site, text):
    [call] = converse(site("tea")).say(text).calls
    assert call.name == "remove_from_cart" and "quantity" in call.asks


@pytest.mark.parametrize(
    ("weight", "left"),
    [
        ("3 kg", ""),
        ("3kg", ""),
        ("500 g", "g"),
        ("500g", "g"),
        ("4 lb", "lb"),
        ("2 stone", "stone"),
    ],
)
def test_an_unused_word_by_a_number_opens_the_form_of_a_read(converse, weight, left):
    fields = {"properties": {"kilograms": {"type": "number"}}, "required": ["kilograms"]}
    about = "Return the cost of shipping a parcel of a given weight."
    examples = ["How much is postage for 2 kg?"]
    tool = Tool("get_shipping_cost", about, fields, read_only=True, examples=examples)
    reply = converse([tool]).say(f"What does it cost to ship {weight}?")
    assert reply.calls[0].asks == (("kilograms",) if left else ())
    assert reply.text.startswith(f"I did not use: {left}.") == bool(left)


def test_an_unused_number_opens_the_form_of_a_read(converse, site):
    reply = converse(site("tea")).say("teapots over $50")
    assert reply.calls[0].asks and "I did not use: over $50." in reply.text


@pytest.mark.parametrize(
    ("name", "text", "tool"),
    [
        ("cards", "Am I overdrawn?", "get_accounts"),
        ("cards", "convert dollars to euros", "exchange_rate"),
        ("food", "switch to French", "set_language"),
        ("clinic", "Book me in with Dr. Patel on Monday at 3pm", "book_appointment"),
        ("school", "I want to quit HIS300", "drop_course"),
        ("school", "unenroll me from CS101", "drop_course"),
        ("school", "I don't want email reminders", "set_reminders"),
        ("homes", "2-bed apartment in leeds, max 900 a month", "search_listings"),
        ("homes", "mortgage on a 400k house with 50k deposit at 4.5%", "estimate_mortgage"),
    ],
)
def test_a_request_understood_in_part_gets_a_form_or_a_button(converse, site, name, text, tool):
    reply = converse(site(name)).say(text)
    forms = [call.name for call in reply.calls if call.asks]
    assert tool in forms or (reply.choices and reply.memo["tools"][reply.choices[0]] == tool)


def test_a_report_is_no_order(converse, site):
    reply = converse(site("tea")).say("you cancelled order 1043!")
    assert reply.choices or all(call.asks or call.name != "cancel_order" for call in reply.calls)


def test_values_that_could_be_swapped_are_marked(converse, site):
    [call] = converse(site("bank")).say("transfer 50 savings checking").calls
    assert "from_account" in call.asks and "amount" not in call.asks


def test_a_write_with_no_form_is_a_button_when_in_doubt(converse, site):
    chat = converse(site("bank"))
    reply = chat.say("my card was stolen")
    assert reply.choices == ("Freeze card",) and not reply.calls
    assert chat.say("Freeze card").calls == (ToolUse("freeze_card", {}),)


def test_close_tools_are_buttons_that_keep_the_values(converse, site):
    chat = converse(site("homes"))
    reply = chat.say("bookmark 5521")
    assert "Get listing: 5521" in reply.choices and not reply.calls
    assert chat.say("Get listing: 5521").calls == (ToolUse("get_listing", {"listing_id": "5521"}),)


def test_what_no_message_can_give_is_left_to_the_form(converse):
    lines = {"type": "array", "items": {"type": "object"}}
    fields = {"lines": lines, "day": {"type": "string", "format": "date"}}
    tool = Tool("plan_delivery", "Plan a delivery.", {"properties": fields, "required": ["lines"]})
    [call] = converse([tool]).say("plan a delivery for tomorrow").calls
    assert (call.arguments, call.asks) == ({}, ("lines", "day"))


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("Add pick up the kids", "pick up the kids"),
        ("Add Buy milk", "Buy milk"),
        ("please add turn the heating on to my to-do list", "turn the heating on"),
        ("add a new task: get 2 stamps", "get 2 stamps"),
        ("add milk and a loaf, thanks", "milk and a loaf"),
    ],
)
def test_a_title_is_the_whole_phrase(converse, text, title):
    reply = converse([Tool("add_task", "Add a task to the to-do list.", TITLE)]).say(text)
    assert reply.calls == (ToolUse("add_task", {"title": title}),)


def test_a_quotation_is_only_a_value(converse, site):
    for title in ("The Secret History", "Don't Cancel My Order"):
        reply = converse(site("library")).say(f'Find the book "{title}"')
        assert reply.calls == (ToolUse("searchBooks", {"query": title}),)


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("show me the cheapest teapot", "cheapest"),
        ("show my cancelled orders", "cancelled"),
        ("teapots for less than $50", None),
        ("Was order 1042 cancelled?", None),
    ],
)
def test_a_read_names_what_it_left_out(converse, site, text, left):
    chat = converse(site("tea"))
    assert not chat.say(text).calls[0].asks
    note = f"\n\nI did not filter by: {left}." if left else ""
    assert chat.give("Some").text == f"Some{note}"
