"""The demo shop's tools, with no browser: an example of `pagehand.testing`."""

import json

import pytest

from pagehand import File
from pagehand.testing import Response

ORDER_TOOLS = {"list_orders", "get_order_status", "cancel_order", "get_spending", "get_invoice"}
PRODUCTS = [
    {"id": id, "name": name, "category": category, "size": size, "cents": cents}
    | {"keywords": "red" if id == "clay" else "", "description": "Handmade."}
    for id, name, category, size, cents in [
        ("sencha", "Spring Sencha", "Tea", "100 g", 1600),
        ("glass", "Glass Teapot", "Teapots", "700 ml", 3200),
        ("clay", "Clay Teapot", "Teapots", "300 ml", 4800),
    ]
]


class Shop:
    """What demo/js/state.js puts on `window.shop`."""

    maxQuantity = 99

    def __init__(self):
        self.signed_in = False
        self.quantities = {"sencha": 2, "glass": 1}
        self.statuses = {"1042": "Shipped", "1043": "Being packed"}

    def isSignedIn(self):
        return self.signed_in

    def cart(self):
        return json.dumps({id: count for id, count in self.quantities.items() if count})

    def setQuantity(self, id, quantity):
        self.quantities[id] = quantity

    def orders(self):
        rest = {"placed": "May 1, 2026", "total": "$45.00", "items": "1 <Mug>, 2 Cups"}
        return json.dumps([{"order": n, "status": s, **rest} for n, s in self.statuses.items()])

    def cancelOrder(self, number):
        if self.statuses[number] != "Being packed":
            return False
        self.statuses[number] = "Cancelled"
        return True


@pytest.fixture
def shop():
    return Shop()


@pytest.fixture
def tab(load_tools, shop):
    return load_tools("demo/tools.py", js={"shop": shop}, api={"GET /products.json": PRODUCTS})


@pytest.fixture
def signed_in(tab, shop):
    shop.signed_in = True
    tab.dispatch("shop:account")
    return tab


def test_the_cart_has_a_total(tab):
    assert tab.call("get_cart").value == {
        "items": [
            {"product": "Spring Sencha", "quantity": 2, "subtotal": "$32.00"},
            {"product": "Glass Teapot", "quantity": 1, "subtotal": "$32.00"},
        ],
        "total": "$64.00",
    }


def test_a_search_forgives_a_typo_and_keeps_to_a_price(tab):
    found = tab.call("search_products", query="teapott", max_price=40).value
    assert found == [
        {"product": "Glass Teapot", "size": "700 ml", "price": "$32.00", "description": "Handmade."}
    ]


def test_adding_changes_the_pages_own_cart(tab, shop):
    result = tab.call("add_to_cart", product="sencha", quantity=3)
    assert result.value == {"added": "Spring Sencha", "quantity": 3, "cart_total": "$112.00"}
    assert shop.quantities["sencha"] == 5


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ({"product": "teapot"}, "Which one: Glass Teapot or Clay Teapot?"),
        ({"product": "glass jar"}, "Nothing in the shop"),
        ({"product": "Red wine"}, "Nothing in the shop"),
        ({"product": "sencha", "quantity": 98}, "yours has 2"),
        ({"product": "sencha", "quantity": "two"}, "quantity"),
    ],
)
def test_a_refused_addition_leaves_the_cart_alone(tab, shop, arguments, reason):
    result = tab.call("add_to_cart", arguments)
    assert result.state == "failed"
    assert reason in result.value["error"]
    assert shop.quantities == Shop().quantities


@pytest.mark.parametrize(
    ("name", "arguments", "question"),
    [
        ("add_to_cart", {"product": "tins of senca"}, "1 × Spring Sencha to the 2 in your cart"),
        ("remove_from_cart", {"product": "sencha", "quantity": 1}, "Spring Sencha from your cart"),
        (
            "set_cart_quantity",
            {"product": "teapot", "quantity": 3},
            "Glass Teapot in your cart from 1",
        ),
        ("empty_cart", {}, "Remove everything from your cart?"),
        ("open_page", {"path": "red teapot"}, "Go to the Clay Teapot page?"),
    ],
)
def test_a_card_names_the_real_product_and_changes_nothing(tab, shop, name, arguments, question):
    assert question in tab.preview(name, arguments).question
    assert shop.quantities == Shop().quantities


def test_the_teapot_to_remove_is_the_one_in_the_cart(tab, shop):
    assert tab.call("remove_from_cart", product="teapot").value["removed"] == "Glass Teapot"
    assert shop.quantities["glass"] == 0


def test_the_model_hears_that_the_catalog_is_down(tab):
    tab.api["GET /products.json"] = Response(503)
    assert "answered 503" in tab.call("get_cart").value["error"]


def test_the_order_tools_follow_the_sign_in(signed_in, shop):
    assert signed_in.tools.keys() >= ORDER_TOOLS
    shop.signed_in = False
    signed_in.dispatch("shop:account")
    assert not signed_in.tools.keys() & ORDER_TOOLS
    assert signed_in.call("list_orders").value == {"error": 'Tool "list_orders" not found'}


def test_cancelling_asks_first_and_reports_progress(signed_in, shop):
    result = signed_in.call("cancel_order", order_id="#1043")
    assert result.preview.question == "Cancel order 1043?" and result.preview.danger
    assert result.progress == ["Cancelling order 1043"]
    assert (result.state, shop.statuses["1043"]) == ("succeeded", "Cancelled")


def test_a_shipped_order_stays(signed_in):
    assert "already shipped" in signed_in.call("cancel_order", order_id="1042").value["error"]


@pytest.mark.parametrize(
    ("path", "url"),
    [("cart", "cart.html"), ("/cart.html", "cart.html"), ("clay teapot", "product.html?id=clay")],
)
def test_a_page_or_a_product_is_opened(tab, path, url):
    assert tab.call("open_page", path=path).value == {"opened": url}
    tab.js.window.location.assign.assert_called_once_with(url)


def test_no_other_address_is_opened(tab):
    assert tab.call("open_page", path="https://other.example/").state == "failed"


def test_a_quantity_is_set_and_the_cart_emptied(tab, shop):
    assert (
        tab.call("set_cart_quantity", product="teapots", quantity=5).value["product"]
        == "Glass Teapot"
    )
    assert tab.call("set_cart_quantity", product="sencha", quantity=100).state == "failed"
    assert shop.quantities == {"sencha": 2, "glass": 5}
    tab.call("empty_cart")
    assert shop.cart() == "{}"


def test_products_show_as_cards(tab):
    [cards] = tab.call("search_products", query="sencha").displays
    assert cards["items"] == [
        {
            "title": "Spring Sencha",
            "text": "$16.00 · 100 g",
            "url": "product.html?id=sencha",
            "image": "images/sencha.svg",
        }
    ]
    assert tab.call("search_products", query="bicycle").displays == []


def test_spending_leaves_out_a_cancelled_order(signed_in):
    assert signed_in.call("get_spending").value == {
        "total_spent": "$90.00",
        "months": [{"month": "2026-05", "spent": "$90.00"}],
    }
    signed_in.call("cancel_order", order_id="1043")
    chart, table = signed_in.call("get_spending").displays
    assert chart["rows"] == [["2026-05", "45.00"]]
    assert table["rows"] == [["2026-05", 1, "45.00"]]


def test_an_invoice_lists_the_order_as_text(signed_in):
    [invoice] = signed_in.call("get_invoice", order_id="1042").displays
    assert invoice["name"] == "invoice-1042.html"
    assert b"<li>1 &lt;Mug&gt;</li><li>2 Cups</li>" in invoice["data"]


@pytest.mark.parametrize(
    "text",
    [
        "product,quantity\nclay teapot,2\nsencha,1\n",
        "\ufeffsep=;\r\nItems for May;\r\n\r\nQTY;Product name\r\n2,0;Teapot, clay\r\n;Sencha\r\n",
        '"clay teapot"\t2\rsencha\t1',
        "Item\nclay teapot, 2\nsencha\nTotal,3",
        "Number,Product,Quantity\n1,clay teapot,2\n2,sencha,1\n,,3\n",
        "Product,Amount ($),Quantity\nclay teapot,96,2\nsencha,16,1\nGrand total,112,\n",
        "Name,Ada\nItem,Description,Qty.,Item price\n7,clay teapot,2,48\n8,sencha,1,16\nSum,,3,64",
        "Product;Quantity;€\r\nclay\xa0teapot;2\xa0;48\r\nsencha;1;thé\r\n".encode("cp1252"),
    ],
)
def test_a_shopping_list_is_read_as_people_save_it(tab, shop, text):
    result = tab.call("import_shopping_list", shopping_list=File("list.csv", text))
    assert result.value == {"lines_added": 2, "lines_skipped": 0, "cart_total": "$176.00"}
    assert shop.quantities == {"sencha": 3, "glass": 1, "clay": 2}


@pytest.mark.parametrize(
    "text",
    [
        "Product;Quantity;Price (€)\r\nclay\xa0teapot;2\xa0;48\r\nCafé crème;1;4\r\n",
        "2 × mug\nsencha\nthé\n",
    ],
)
def test_a_list_reads_the_same_in_each_of_excels_encodings(tab, text):
    files = [File("a.csv", text.encode(name)) for name in ("utf-8", "utf-8-sig", "cp1252")]
    cards = [tab.preview("import_shopping_list", shopping_list=file).show for file in files]
    assert cards[0] == cards[1] == cards[2]
    assert cards[0]["rows"][-1][0] in ("Café crème", "thé")


def test_the_card_shows_each_line_before_any_is_added(tab, shop):
    file = File("a.csv", "Red wine,1\nGlasses case,1\nsencha,90\nsencha,8")
    preview = tab.preview("import_shopping_list", shopping_list=file)
    assert preview.question == "Add 1 of these 4 lines to your cart?"
    skipped = [row[-1][:13] for row in preview.show["rows"]]
    assert skipped == ["Not sold here", "Not sold here", "", "Can't add 8: "]
    assert shop.quantities == Shop().quantities
    result = tab.call("import_shopping_list", shopping_list=file)
    assert result.value == {"lines_added": 1, "lines_skipped": 3, "cart_total": "$1,504.00"}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("sencha,1\nclay,1.5", "Line 2 needs"),
        ("Number,Product\n1,sencha\n2,clay", "Column 1 could hold quantities, prices"),
        ("Product,Amount ($)\nsencha,16", "Column 2 could hold quantities, prices"),
        ("Product,Qty,Count\nsencha,1,2", "Columns 2 and 3 could each hold the quantities"),
        ("Product,Price,Qty\nsencha,16,50,2", "Line 2 has a column with no heading"),
        ("sencha,16.00", "Line 1 needs"),
        ("product,quantity\n", "no products"),
        ("sencha,1".encode("utf-16"), "CSV UTF-8"),
        ("sencha,1\n" * 3000, "at most 20,000 bytes"),
    ],
    ids=["fraction", "numbered", "prices", "twice", "wide", "price", "empty", "utf-16", "long"],
)
def test_a_list_that_cannot_be_read_adds_nothing(tab, shop, data, cause):
    result = tab.call("import_shopping_list", shopping_list=File("list.csv", data))
    assert cause in result.value["error"]
    assert shop.quantities == Shop().quantities
