from dataclasses import replace

import pytest

from pagehand_server.models.basic import Tool


def test_wording(wording, converse):
    tools, text, call = wording
    assert converse(tools).choice(text) == call


@pytest.mark.parametrize("marked", [True, False])
@pytest.mark.parametrize(
    "text",
    [
        "Where is order 1042?",
        "Cancel order 1042",
        "cancel 1042",
        "cancel it",
        "remove order 1042",
        "delete my order",
        "I don't want order 1043 anymore",
        "I want to return order 1042",
        "Stop my delivery",
        "show my orders",
    ],
)
def test_no_other_tool_stands_in_for_an_absent_one(site, converse, text, marked):
    tools = [tool for tool in site("tea") if "order" not in tool.name]
    tools = [replace(tool, read_only=tool.read_only and marked) for tool in tools]
    assert converse(tools).choice(text) == []


def test_a_question_does_not_start_a_write(converse):
    tools = [
        Tool("checkout", "Place the order and pay for it.", {}),
        Tool("get_points", "The customer's loyalty points.", {}, read_only=True),
    ]
    assert converse(tools).choice("Where is the order I paid for?") == []
    assert converse(tools).choice("Place my order") == ["checkout", {}]


def test_shop_cases(score):
    assert sum(answer.right_call for answer in score("shop")) >= 36


def test_bfcl_cases(score):
    assert sum(answer.right_tool for answer in score("bfcl")) >= 170


@pytest.mark.parametrize(
    ("text", "path"),
    [
        ("take me to /cart.html", "/cart.html"),
        ("go to cart.html", "cart.html"),
        ("Please open /product.html?id=mug.", "/product.html?id=mug"),
        ("go to https://shop.example/orders/1042", "https://shop.example/orders/1042"),
        ("/orders.html", "/orders.html"),
        ("take me to the cart", "cart"),
        ("Could you go to the About us page, please?", "About us"),
        ("bring me back to the sign in page", "sign in"),
        ("go home", "home"),
    ],
)
def test_navigate_takes_a_path_or_a_links_name(converse, site, navigate, text, path):
    assert converse([*site("tea"), navigate]).choice(text) == ["navigate", {"path": path}]


@pytest.mark.parametrize("answer", ["/cart.html", "cart.html"])
def test_navigate_asks_for_the_path_otherwise(converse, site, navigate, answer):
    chat = converse([*site("tea"), navigate])
    assert chat.say("go to another page").calls[0].asks == ("path",)
    assert chat.choice(answer) == ["navigate", {"path": answer}]


@pytest.mark.parametrize(("text", "path"), [("open the second one", "/b"), ("open it", None)])
def test_navigate_opens_a_result(converse, site, navigate, text, path):
    chat = converse([*site("tea"), navigate])
    chat.say("Do you sell mugs?")
    chat.give([{"name": "Blue mug", "url": "/a"}, {"name": "Red mug", "url": "/b"}])
    assert chat.choice(text) == ["navigate", {"path": path} if path else {}]
