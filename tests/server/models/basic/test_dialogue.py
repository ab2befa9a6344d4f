import json

import pytest

from pagehand_server.models.basic import Message, Tool, ToolUse, respond
from pagehand_server.models.basic.budget import TOKENS

ORDERS = [{"id": "1042", "status": "shipped"}, {"id": "1043", "status": "packing"}]


@pytest.fixture
def chat(converse, site):
    return converse(site("tea"))


def call(name, *asks, **arguments):
    return (ToolUse(name, arguments, asks=asks),)


@pytest.mark.parametrize("answer", ["1042", "#1042", "it's 1042, thanks", "order 1042"])
def test_a_missing_value_opens_the_form_and_may_be_typed_instead(chat, answer):
    chat.tools = [tool for tool in chat.tools if tool.name != "list_orders"]
    assert chat.say("Where is my parcel?").calls == call("get_order_status", "order_id")
    reply = chat.say(answer)
    assert (reply.text, reply.calls) == ("", call("get_order_status", order_id="1042"))


@pytest.mark.parametrize("answer", ["1043 · packing", "1043"])
def test_a_read_with_no_id_offers_the_visitors_records(chat, answer):
    assert chat.say("where's my order?").calls == call("list_orders")
    assert chat.give(ORDERS).choices == ("1042 · shipped", "1043 · packing")
    assert chat.say(answer).calls == call("get_order_status", order_id="1043")


def test_a_read_that_passed_over_a_word_offers_its_rivals_with_the_result(chat):
    assert not chat.say("cancle order 1043").choices
    assert "Cancel order: 1043" in chat.give({"status": "packing"}).choices
    assert chat.say("Cancel order: 1043").calls[0].name == "cancel_order"


def test_an_answer_stays_with_the_tool_that_asked(chat):
    chat.say("cancel my order")
    assert chat.say("order 1042").calls == call("cancel_order", order_id="1042")


@pytest.mark.parametrize(
    ("text", "calls"),
    [
        ("What's in my cart?", call("get_cart")),
        ("show my orders", call("list_orders")),
        ("my orders", call("list_orders")),
        ("cart", call("get_cart")),
        ("where is order 1042?", call("get_order_status", order_id="1042")),
        ("add 2 mugs", call("add_to_cart", product="mugs", quantity=2)),
        ("teapots under 50", call("search_products", query="teapots", max_price=50)),
    ],
)
def test_a_new_request_is_not_taken_for_an_answer(chat, text, calls):
    chat.say("cancel my order")
    assert chat.say(text).calls == calls


@pytest.mark.parametrize("text", ["Never mind.", "cancel that", "stop"])
def test_a_form_can_be_dropped(chat, text):
    chat.say("cancel my order")
    assert chat.say(text).text == "Okay, I haven't done that. Nothing was changed."
    assert chat.say("1042").calls != call("cancel_order", order_id="1042")


def test_a_tool_that_left_since_its_question_is_not_called(chat):
    chat.say("cancel my order")
    chat.tools = [tool for tool in chat.tools if "order" not in tool.name]
    assert not chat.say("1042").calls


@pytest.mark.parametrize(
    ("memo", "text"),
    [
        ({"offered": [], "again": False}, "1043"),
        ({"offered": [["1042", "Mugs"], ["1043", "Teapot"]], "again": True}, "the second one"),
        ({"offered": [["1042", "Mugs"], ["1043", "Teapot"]]}, "teapot"),
    ],
)
def test_a_question_that_the_first_release_left_open_is_answered(chat, memo, text):
    memo = {"tool": "cancel_order", "arguments": {}, "field": ["order_id"], **memo}
    chat.history = [Message("user", "cancel it"), Message("assistant", "Which?", memo=memo)]
    assert chat.say(text).calls == call("cancel_order", order_id="1043")


@pytest.mark.parametrize("text", ["cancel it", "oh well, cancel it", "cancel that order"])
def test_it_is_the_order_just_named(chat, text):
    chat.say("Where is order 1043?")
    chat.give({"status": "packing"})
    assert chat.say(text).calls == call("cancel_order", order_id="1043")


@pytest.mark.parametrize("key", ["id", "order", "orderId", "number"])
def test_an_order_is_picked_from_a_list(chat, key):
    chat.say("show my orders")
    chat.give([{key: order["id"], "items": [{"id": "7"}]} for order in ORDERS])
    assert chat.say("cancel the second one").calls == call("cancel_order", order_id="1043")


def test_it_is_asked_about_when_it_could_be_several(chat):
    chat.say("show my orders")
    chat.give(ORDERS)
    reply = chat.say("cancel it")
    assert reply.choices == ("1042 · shipped", "1043 · packing") and not reply.calls
    assert json.loads(json.dumps(reply.memo)) == reply.memo
    assert chat.say("1043 · packing").calls == call("cancel_order", order_id="1043")


def test_a_new_request_wins_over_the_buttons(chat):
    chat.say("show my orders")
    chat.give(ORDERS)
    chat.say("cancel it")
    assert chat.say("where is order 1043?").calls == call("get_order_status", order_id="1043")


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize(("word", "id"), [("last", "9"), ("most recent", "9"), ("oldest", "4")])
def test_the_last_order_is_the_newest_however_they_are_listed(chat, word, id, step):
    assert chat.say(f"cancel my {word} order").calls == call("list_orders")
    orders = [{"id": "4", "placed": "May 30, 2026"}, {"id": "9", "placed": "June 2, 2026"}]
    assert chat.give(orders[::step]).calls == call("cancel_order", order_id=id)


def test_without_dates_the_last_order_is_a_choice(chat):
    chat.say("cancel my last order")
    assert len(chat.give(ORDERS).choices) == 2


def test_records_of_one_name_get_different_buttons(chat):
    chat.say("show my orders")
    chat.give([{"id": str(n), "name": "Tea"} for n in range(20)])
    reply = chat.say("cancel it")
    assert "first 8 of 20" in reply.text
    assert chat.say(reply.choices[2]).calls == call("cancel_order", order_id="2")


@pytest.mark.parametrize(("text", "more"), [("add two", {"quantity": 2}), ("I'll take it", {})])
def test_the_only_result_needs_no_name(chat, text, more):
    chat.say("Do you sell mugs?")
    chat.give([{"name": "Blue mug", "price": 9}])
    assert chat.say(text).calls == call("add_to_cart", product="Blue mug", **more)


def test_a_products_id_is_not_taken_for_an_orders(chat):
    chat.say("Do you sell mugs?")
    chat.give([{"id": "77", "name": "Blue mug", "price": 9}])
    assert chat.say("cancel it").calls == call("list_orders")


@pytest.mark.parametrize(
    ("text", "arguments"),
    [
        ("add the second one", {"product": "Red mug"}),
        ("add the blue one to my cart", {"product": "Blue mug"}),
        ("I'll take two of the red one", {"product": "Red mug", "quantity": 2}),
        ("add a teapot", {"product": "teapot"}),
    ],
)
def test_a_product_is_picked_from_a_search(chat, text, arguments):
    chat.say("Do you sell mugs?")
    chat.give([{"name": "Blue mug", "price": 9}, {"name": "Red mug", "price": 9}])
    assert chat.say(text).calls == call("add_to_cart", **arguments)


def test_what_about_repeats_the_last_read(chat):
    chat.say("Do you have teapots under $50?")
    chat.give([])
    assert chat.say("what about kettles?").calls == call(
        "search_products", query="kettles", max_price=50
    )


def test_several_things_make_several_calls(chat):
    assert chat.say("add a whisk and two mugs to my cart").calls == (
        *call("add_to_cart", product="whisk"),
        *call("add_to_cart", product="mugs", quantity=2),
    )


def test_a_handlers_question_is_passed_on_and_answered(chat):
    chat.say("add two teapots")
    question = "Which one: Glass teapot or Iron teapot?"
    error = {"error": f"Error executing tool: {question}"}
    reply = chat.give(error, "failed", "raised", question)
    assert (reply.text, reply.choices) == (question, ("Glass teapot", "Iron teapot"))
    assert chat.say("the iron one").calls == call("add_to_cart", product="Iron teapot", quantity=2)


def test_a_name_is_looked_up_where_a_tool_needs_an_id(converse, site):
    fields = {"product_id": {"type": "integer"}, "quantity": {"type": "integer"}}
    schema = {"properties": fields, "required": list(fields)}
    search = next(tool for tool in site("tea") if tool.name == "search_products")
    chat = converse([search, Tool("add_to_cart", "Add a product to the cart.", schema)])
    assert chat.say("Add two mugs to my cart").calls == call("search_products", query="mugs")
    found = [{"id": 7, "name": "Blue mug"}, {"id": 8, "name": "Red mug"}]
    assert chat.give({"results": found}).choices == ("Blue mug", "Red mug")
    assert chat.say("red").calls == call("add_to_cart", product_id=8, quantity=2)


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("Hi there!", "Hello! Here is what I can do"),
        ("ok, thank you so much", "You're welcome!"),
        ("bye", "Goodbye!"),
        ("What can you do?", "I'm a simple automated assistant. Here is"),
        ("Recite Hamlet", "Sorry, I don't have an answer for that. Here is"),
        ("x" * 2001, "That message has 2,001 characters"),
    ],
)
def test_replies_without_a_tool(chat, text, start):
    assert chat.say(text).text.startswith(start)


def test_without_tools_it_says_so(converse):
    assert converse([]).say("Where is order 1042?").text.endswith("on this page right now.")


def test_a_number_that_a_float_would_round_is_asked_for_again(converse):
    schema = {"properties": {"amount": {"type": "number"}}, "required": ["amount"]}
    chat = converse([Tool("pay_bill", "Pay an amount of the bill.", schema)])
    assert chat.say("pay 12345678901234567.89 of the bill").calls == call("pay_bill", "amount")
    assert chat.say("1234567890123456789").calls == call("pay_bill", amount=1234567890123456789)


@pytest.mark.parametrize("text", ["yes", "Yes please!", "go ahead", "no", "what is in my cart?"])
def test_a_message_in_place_of_an_approval_is_told_that_nothing_was_done(chat, text):
    chat.say("cancel order 1042")
    reply = chat.say(text)
    assert reply.text.startswith("Nothing was done") and "Okay" not in reply.text
    assert reply.calls == (call("get_cart") if "cart" in text else ())
    assert "Nothing was done" not in (chat.give([]) if reply.calls else chat.say("thanks")).text


def test_what_is_embedded_for_many_large_tools_is_bounded(embed):
    embedded = set()

    def counting(text):
        embedded.add(text)
        return embed(text) if "order" in text else embed("junk")

    counting.count_tokens = embed.count_tokens
    junk = [
        Tool(f"t{n}", f"{n}" + "!?" * 200, {}, examples=[f"{n} {m}" + ";," * 50 for m in range(12)])
        for n in range(63)
    ]
    tools = [*junk, Tool("list_orders", "List the customer's orders.", {}, read_only=True)]
    assert respond([Message("user", "list my orders")], tools, counting).calls == call(
        "list_orders"
    )
    assert TOKENS / 2 < sum(map(embed.count_tokens, embedded)) < TOKENS
