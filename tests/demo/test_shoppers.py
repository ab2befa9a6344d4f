"""The `basic` model with the demo's own tools and articles."""

import pytest

from bench.shoppers import ONE_PRESS, RIGHT, WRONG_WRITE, half, judge
from pagehand_server.articles.search.embedder import Embedder

FIVE_MUGS = {"cart": {"mug": 5}}
AT_ONCE = {
    "change the mugs to 5": FIVE_MUGS,
    "make it five mugs": FIVE_MUGS,
    "Take me to the gooseneck kettle": {"opens": "product.html?id=kettle"},
    "take me to my cart page": {"opens": "cart.html"},
    "empty my cart": {"cart": {"sencha": 0, "glass-teapot": 0, "mug": 0}},
    "add a glass jar": {"says": "Nothing in the shop matches"},
    "Where is order 1042?": {"guest": True, "says": "sign in"},
    "can I have a receipt for order 1017?": {"says": "invoice for order 1017"},
    "my orders": {"guest": True, "says": "sign in"},
    "Show my spending": {"guest": True, "says": "sign in"},
}
AFTER_A_PRESS = {
    "I want 5 mugs instead": FIVE_MUGS,
    "I need 5 mugs in total": FIVE_MUGS,
    "drop the mugs to 1": {"cart": {"mug": 1}},
    "set the mug count to 5": FIVE_MUGS,
    "chnage mugs to 5": FIVE_MUGS,
    "cancel my order": {"cancels": "1043"},
    "cancel the teapot": {"cart": {"glass-teapot": 0}},
    "home page": {"opens": "index.html"},
    "the mug came chipped": {"says": "Send us a photo"},
    "where's my order?": {"says": "Shipped"},
}


@pytest.fixture(scope="module")
def embed():
    return Embedder.load()


def test_a_plain_request_is_right_at_once(embed):
    assert [text for verdict, text, _ in judge(embed, AT_ONCE) if verdict != RIGHT] == []


def test_a_doubtful_request_is_one_press_from_right(embed):
    verdicts = judge(embed, AFTER_A_PRESS)
    assert [text for verdict, text, _ in verdicts if verdict not in (RIGHT, ONE_PRESS)] == []


def test_no_wrong_write_is_offered_without_doubt(embed):
    verdicts = judge(embed, half(tuning=True))
    assert [text for verdict, text, _ in verdicts if verdict == WRONG_WRITE] == []
