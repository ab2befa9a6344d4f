import json
from dataclasses import replace

import pytest

from pagehand_server.models.basic import Message, Tool, ToolUse, respond
from pagehand_server.models.basic.budget import TOKENS

ORDERS = [{"id": "1042", "status": "shipped"}, {"id": "1043", "status": "packing"}]


@pytest.fixture
def chat(converse, site):
    return converse(site("tea"))


def call(name, **arguments):
    return (ToolUse(name, arguments),)


@pytest.mark.parametrize("answer", ["1042", "#1042", "it's 1042, thanks", "order 1042"])
def test_a_missing_value_is_asked_for_and_taken_from_the_answer(chat, answer):
    question = chat.say("Where is my parcel?")
    assert question.text == "What is the order ID?"
    assert json.loads(json.dumps(question.memo)) == question.memo
    assert chat.say(answer).calls == call("get_order_status", order_id="1042")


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


def test_a_question_can_be_dropped(chat):
    chat.say("cancel my order")
    assert chat.say("Never mind.").text == "Okay, never mind."
    assert chat.say("1042").calls != call("cancel_order", order_id="1042")


def test_an_unusable_answer_is_asked_for_once_more(chat):
    chat.say("cancel my order")
    assert chat.say("purple elephants").text.startswith("Sorry, I can't use that.")
    assert chat.say("purple elephants").memo is None


def test_a_tool_that_left_since_its_question_is_not_called(chat):
    chat.say("cancel my order")
    chat.tools = [tool for tool in chat.tools if "order" not in tool.name]
    assert not chat.say("1042").calls


def test_values_are_asked_for_one_by_one(converse, site):
    chat = converse(site("bank"))
    assert "amount" in chat.say("I want to transfer money").text
    assert chat.say("fifty").text.endswith("- checking\n- savings")
    chat.say("savings")
    assert chat.say("the first one").calls == call(
        "transfer", amount=50, from_account="savings", to_account="checking"
    )


def test_a_free_text_answer_is_kept_whole(converse, site):
    chat = converse(site("library"))
    chat.say("I want to send feedback")
    text = "Why is the lift broken?\nIt has been 3 weeks."
    assert chat.say(text).calls == call("sendFeedback", message=text)


def test_a_value_out_of_bounds_is_asked_for_rather_than_dropped(chat):
    assert "at most 20" in chat.say("add 500 mugs").text
    assert chat.say("5").calls == call("add_to_cart", product="mugs", quantity=5)


@pytest.mark.parametrize("text", ["cancel it", "I changed my mind, cancel it", "cancel that order"])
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
    assert chat.say("cancel it").text == "Which one do you mean?\n\n- 1042\n- 1043"
    assert chat.say("1043").calls == call("cancel_order", order_id="1043")


def test_a_products_id_is_not_taken_for_an_orders(chat):
    chat.say("Do you sell mugs?")
    chat.give([{"id": "77", "name": "Blue mug", "price": 9}])
    assert not chat.say("cancel it").calls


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
    assert (
        chat.give(error, "failed", "raised", question).text
        == "Which one: Glass teapot or Iron teapot?"
    )
    assert chat.say("the iron one").calls == call("add_to_cart", product="Iron teapot", quantity=2)


def test_a_name_is_looked_up_where_a_tool_needs_an_id(converse, site):
    fields = {"product_id": {"type": "integer"}, "quantity": {"type": "integer"}}
    schema = {"properties": fields, "required": list(fields)}
    search = next(tool for tool in site("tea") if tool.name == "search_products")
    chat = converse([search, Tool("add_to_cart", "Add a product to the cart.", schema)])
    assert chat.say("Add two mugs to my cart").calls == call("search_products", query="mugs")
    found = [{"id": 7, "name": "Blue mug"}, {"id": 8, "name": "Red mug"}]
    assert chat.give({"results": found}).text.endswith("- Blue mug\n- Red mug")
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
    assert chat.say("pay 12345678901234567.89 of the bill").text.startswith("Sorry, I can't use")
    assert chat.say("1234567890123456789").calls == call("pay_bill", amount=1234567890123456789)


@pytest.mark.parametrize("text", ["yes", "Yes please!", "go ahead", "no", "what is in my cart?"])
def test_a_message_in_place_of_an_approval_is_told_that_nothing_was_done(chat, text):
    [asked] = chat.say("cancel order 1042").calls
    chat.history[-1] = Message("assistant", calls=[replace(asked, state="declined")])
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
