"""The shop's tools. They run here, in the visitor's own page."""

import json
import re
from typing import Any

from js import window
from pyodide.ffi.wrappers import add_event_listener

import pagehand

from products import best_matches, card, dollars, line, pick

Record = dict[str, Any]
ORDER_TOOLS = ("list_orders", "get_order_status", "cancel_order", "get_spending", "get_invoice")

chat = pagehand.init(built_in_tools={"navigate": True})
shop = window.shop  # The page's own cart and account: js/state.js


@chat.tool(
    label="Checking your cart",
    read_only=True,
    examples=[
        "Show me my cart",
        "What do I have in my basket?",
        "How much is my total?",
        "What will I pay at checkout?",
    ],
)
async def get_cart() -> Record:
    """Show what is in the shopping cart, and its total."""
    cart = json.loads(shop.cart())
    items = [p for p in await catalog() if p["id"] in cart]
    return {
        "items": [line(p, cart[p["id"]]) for p in items],
        "total": dollars(sum(p["cents"] * cart[p["id"]] for p in items)),
    }


@chat.tool(
    label="Searching the shop",
    read_only=True,
    examples=[
        "Do you sell green tea?",
        "Show me cups under $20",
        "I'm looking for a teapot",
        "How much does the kettle cost?",
    ],
)
async def search_products(
    query: str, call: pagehand.Call, max_price: float | None = None
) -> list[Record] | str:
    """Search the shop's products: tea, teapots, cups and accessories.

    Args:
        query: The product to look for. Leave it empty to list everything.
        max_price: The highest price, in dollars.
    """
    products = await catalog()
    found = best_matches(query, products) if query.strip() else products
    if max_price is not None:
        found = [p for p in found if p["cents"] / 100 <= max_price]
    if found:
        call.show(pagehand.Cards([card(p) for p in found]))
    rows = [{"product": p["name"], "size": p["size"], "price": dollars(p["cents"])} for p in found]
    return rows or "No product matches. We sell tea, teapots, cups and accessories."


@chat.tool(
    label="Adding to your cart",
    confirm=False,  # A mistake in the cart is in plain sight, and easy to undo.
    examples=[
        "Add a whisk to my cart",
        "Put 3 tins of sencha in my basket",
        "I'll take the glass teapot",
        "I want to buy two bowls",
    ],
)
async def add_to_cart(product: str, quantity: int = 1) -> Record:
    """Add a product to the shopping cart.

    Args:
        product: The product's name, in the visitor's own words.
        quantity: How many to add.
    """
    item = pick(product, await catalog(), "the shop")
    put_in_cart(item, quantity)
    total = (await get_cart())["total"]
    return {"added": item["name"], "quantity": quantity, "cart_total": total}


@chat.tool(
    label="Removing from your cart",
    confirm=False,
    examples=[
        "Remove the teapot from my cart",
        "Take the sencha out of my basket",
        "I don't want the kettle any more",
        "Delete one mug",
    ],
)
async def remove_from_cart(product: str, quantity: int | None = None) -> Record:
    """Remove a product from the shopping cart.

    Args:
        product: The product's name, in the visitor's own words.
        quantity: How many to remove. Leave it out to remove them all.
    """
    if quantity is not None and quantity < 1:
        raise pagehand.ToolError(f"Can't remove {quantity}: the quantity must be 1 or more.")
    products = await catalog()
    cart = json.loads(shop.cart())
    # Among equally good matches, "the teapot" is the one in the cart.
    held = [p for p in best_matches(product, products) if p["id"] in cart]
    item = pick(product, held, "your cart")
    left = max(cart[item["id"]] - quantity, 0) if quantity else 0
    shop.setQuantity(item["id"], left)
    total = (await get_cart())["total"]
    return {"removed": item["name"], "quantity": cart[item["id"]] - left, "cart_total": total}


@chat.tool(
    label="Reading your shopping list",
    confirm="Add the products in this CSV file to your cart?",
    examples=[
        "Upload my shopping list",
        "I have a list in a CSV file",
        "Import my spreadsheet",
        "Fill my cart from a file",
    ],
)
async def import_shopping_list(shopping_list: pagehand.File, call: pagehand.Call) -> Record:
    """Upload a shopping list from a CSV file or spreadsheet, and put it all in the cart."""
    from shopping_list import read_list  # Imported here, so that the page starts without it.

    products, report = await catalog(), []
    for name, quantity in read_list(shopping_list.data):
        try:
            item = pick(name, products, "the shop")
            put_in_cart(item, quantity)
            report.append({"Product": item["name"], "Quantity": quantity, "Result": "Added"})
        except pagehand.ToolError as error:
            report.append({"Product": name, "Quantity": quantity, "Result": str(error)})
    call.show(pagehand.Table(report, title="Your list"))
    added = sum(row["Result"] == "Added" for row in report)
    total = (await get_cart())["total"]
    return {"lines_added": added, "lines_skipped": len(report) - added, "cart_total": total}


def register_order_tools() -> None:
    @chat.tool(
        label="Looking up your orders",
        read_only=True,
        examples=[
            "Show my orders",
            "What have I ordered before?",
            "List my past purchases",
            "Can I see my order history?",
        ],
    )
    def list_orders() -> list[Record]:
        """List all of the customer's orders."""
        columns = ("order", "placed", "status", "total")
        return [{key: order[key] for key in columns} for order in json.loads(shop.orders())]

    @chat.tool(
        label="Checking your order",
        read_only=True,
        examples=[
            "Where is my parcel?",
            "Has order 2318 shipped yet?",
            "When will my order arrive?",
            "Track order 577",
        ],
    )
    def get_order_status(order_id: str) -> Record:
        """Return the shipping status of one of the customer's orders.

        Args:
            order_id: The order number shown in the customer's account.
        """
        return find_order(order_id)

    @chat.tool(
        label="Cancelling your order",
        confirm="Cancel order {order_id}?",
        examples=[
            "Cancel order 2318",
            "I changed my mind, please cancel my order",
            "Don't send order 577",
            "I ordered by mistake and want to call it off",
        ],
    )
    def cancel_order(order_id: str, call: pagehand.Call) -> Record:
        """Cancel an order that has not shipped.

        Args:
            order_id: The order number shown in the customer's account.
        """
        order = find_order(order_id)
        number, status = order["order"], order["status"].lower()
        call.progress(f"Cancelling order {number}")
        if not shop.cancelOrder(number):
            raise pagehand.ToolError(f"Order {number} can't be cancelled: it is already {status}.")
        return {"order": number, "status": "Cancelled", "refund": order["total"]}

    @chat.tool(
        label="Adding up your spending",
        read_only=True,
        examples=[
            "How much have I spent?",
            "Show my spending by month",
            "Chart what I spent this year",
            "What have my orders cost me so far?",
        ],
    )
    def get_spending(call: pagehand.Call) -> Record:
        """Show what the customer has spent in each month, as a chart and a table."""
        from statements import by_month

        months = by_month(json.loads(shop.orders()))
        call.show(pagehand.Chart(months, x="Month", y="Dollars", title="Spending by month"))
        call.show(pagehand.Table(months, title="Spending"))
        return {"total_spent": dollars(sum(month["Dollars"] for month in months) * 100)}

    @chat.tool(
        label="Writing your invoice",
        read_only=True,
        examples=[
            "Get the invoice for order 2318",
            "I need a receipt",
            "Download my invoice",
            "Send me the bill for 577",
        ],
    )
    def get_invoice(order_id: str, call: pagehand.Call) -> str:
        """Give the customer an invoice or receipt to download.

        Args:
            order_id: The order number shown in the customer's account.
        """
        from statements import invoice

        order = find_order(order_id)
        call.show(pagehand.File(f"invoice-{order['order']}.html", invoice(order)))
        return f"The invoice for order {order['order']} is ready to download."


def follow_sign_in(_event: object = None) -> None:
    """Offer the order tools only while the visitor is signed in."""
    if shop.isSignedIn():
        register_order_tools()
    else:
        for name in ORDER_TOOLS:
            chat.unregister_tool(name)


async def catalog() -> list[Record]:
    products: list[Record] = await pagehand.request("GET", "products.json")
    return products


def put_in_cart(item: Record, quantity: int) -> None:
    held = json.loads(shop.cart()).get(item["id"], 0)
    if quantity < 1 or held + quantity > shop.maxQuantity:
        raise pagehand.ToolError(
            f"Can't add {quantity}: a cart takes 1 to {shop.maxQuantity} of a product, "
            f"and yours has {held}."
        )
    shop.setQuantity(item["id"], held + quantity)


def find_order(order_id: str) -> Record:
    orders: dict[str, Record] = {order["order"]: order for order in json.loads(shop.orders())}
    number = re.sub(r"\D", "", order_id)  # Visitors also write "#1042".
    if number not in orders:
        raise pagehand.ToolError(f'There is no order "{order_id}". Yours: {", ".join(orders)}.')
    return orders[number]


add_event_listener(window, "shop:account", follow_sign_in)
follow_sign_in()
