"""The shop's tools. They run here, in the visitor's own page."""

import json
import re
from typing import Any

from js import window
from pyodide.ffi.wrappers import add_event_listener

import pagehand

import cart
from products import card, catalog, dollars, find_page, search, summary

Record = dict[str, Any]
ORDER_TOOLS = ("list_orders", "get_order_status", "cancel_order", "get_spending", "get_invoice")

chat = pagehand.get_instance()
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
    return {"items": await cart.lines(), "total": await cart.total()}


@chat.tool(
    label="Searching the shop",
    read_only=True,
    examples=[
        "Do you sell green tea?",
        "Show me cups under $20",
        "I'm looking for a teapot",
        "How much does the kettle cost?",
        "Tell me about the jasmine",
    ],
)
async def search_products(
    query: str, call: pagehand.Call, max_price: float | None = None
) -> list[Record] | str:
    """Search the shop's products: tea, teapots, cups and accessories.

    Args:
        query: The product to look for, in a few English words. Leave it empty to list everything.
        max_price: The highest price, in dollars.
    """
    products = await catalog()
    found = search(query, products) if query.strip() else products
    if max_price is not None:
        found = [p for p in found if p["cents"] / 100 <= max_price]
    if found:
        call.show(pagehand.Cards([card(p) for p in found]))
    rows = [summary(p) for p in found]
    return rows or "No product matches. We sell tea, teapots, cups and accessories."


# A `confirm` function is a preview: it writes the card that the visitor approves.
async def about_adding(product: str, quantity: int = 1) -> str:
    item = await cart.to_add(product, quantity)
    where = f"the {held} in your cart" if (held := cart.quantity_of(item)) else "your cart"
    return f"Add {quantity} × {item['name']} to {where}?"


@chat.tool(
    label="Adding to your cart",
    confirm=about_adding,
    examples=[
        "Add a whisk to my cart",
        "Put 3 tins of sencha in my basket",
        "I'll take the glass teapot",
        "I want to buy two bowls",
        "Add 2 more cups",
        "Throw in some oolong as well",
    ],
)
async def add_to_cart(product: str, quantity: int = 1) -> Record:
    """Add a product to the shopping cart.

    Args:
        product: The product's name, in English, as the shop lists it.
        quantity: How many to add.
    """
    item = await cart.to_add(product, quantity)
    shop.setQuantity(item["id"], cart.quantity_of(item) + quantity)
    return {"added": item["name"], "quantity": quantity, "cart_total": await cart.total()}


async def about_removing(product: str, quantity: int | None = None) -> str:
    item, removed = await cart.to_remove(product, quantity)
    left = cart.quantity_of(item) - removed
    return f"Remove {removed} × {item['name']} from your cart, leaving {left or 'none'}?"


@chat.tool(
    label="Removing from your cart",
    confirm=about_removing,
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
        product: The product's name, in English, as the shop lists it.
        quantity: How many to remove. Leave it out to remove them all.
    """
    item, removed = await cart.to_remove(product, quantity)
    shop.setQuantity(item["id"], cart.quantity_of(item) - removed)
    return {"removed": item["name"], "quantity": removed, "cart_total": await cart.total()}


async def about_setting(product: str, quantity: int) -> str:
    item = await cart.to_set(product, quantity)
    return f"Change {item['name']} in your cart from {cart.quantity_of(item)} to {quantity}?"


@chat.tool(
    label="Changing the quantity",
    confirm=about_setting,
    examples=[
        "Change the bowls to 3",
        "Bump the cups up to 4",
        "Make it two whisks",
        "Set the quantity of oolong to 4",
        "I only want one kettle",
        "3 bowls instead",
    ],
)
async def set_cart_quantity(product: str, quantity: int) -> Record:
    """Change the number of a product in the cart to a new total, whatever it was before.

    Args:
        product: The product's name, in English, as the shop lists it.
        quantity: How many the cart should hold afterwards.
    """
    item = await cart.to_set(product, quantity)
    shop.setQuantity(item["id"], quantity)
    return {"product": item["name"], "quantity": quantity, "cart_total": await cart.total()}


async def about_emptying() -> pagehand.Confirm:
    if not (lines := await cart.lines()):
        raise pagehand.ToolError("Your cart is already empty.")
    question = "Remove everything from your cart?"
    return pagehand.Confirm(question, show=pagehand.Table(lines, title="Your cart"), danger=True)


@chat.tool(
    label="Emptying your cart",
    confirm=about_emptying,
    examples=[
        "Empty my cart",
        "Clear the basket",
        "Remove all the items from my cart",
        "Start over with nothing in the cart",
    ],
)
def empty_cart() -> str:
    """Clear the whole cart at once, so that nothing is left in it."""
    for product_id in json.loads(shop.cart()):
        shop.setQuantity(product_id, 0)
    return "Your cart is empty."


async def about_opening(path: str) -> str:
    name, _ = await find_page(path)
    return f"Go to the {name} page?"


# The built-in tool `navigate` opens any link by its name. This one also knows the products.
@chat.tool(
    label="Opening the page",
    confirm=about_opening,
    examples=[
        "Take me to the cart",
        "Go to the home page",
        "Open the page of the whisk",
        "Bring me to the porcelain cup",
    ],
)
async def open_page(path: str) -> Record:
    """Open a page of the shop in the visitor's browser, when they ask to be taken there.

    Args:
        path: "shop", "cart", "orders", or a product's name, in English.
    """
    _, url = await find_page(path)
    window.location.assign(url)  # Await nothing after this, or the result is lost with the page.
    return {"opened": url}


async def about_importing(shopping_list: pagehand.File) -> pagehand.Confirm:
    _, rows = await cart.to_import(shopping_list)
    added = sum(not row["Skipped"] for row in rows)
    question = f"Add {added} of these {len(rows)} lines to your cart?"
    return pagehand.Confirm(question, show=pagehand.Table(rows, title="Your list"))


@chat.tool(
    label="Reading your shopping list",
    confirm=about_importing,
    examples=[
        "Upload my shopping list",
        "I have a list in a CSV file",
        "Import my spreadsheet",
        "Fill my cart from a file",
    ],
)
async def import_shopping_list(shopping_list: pagehand.File) -> Record:
    """Upload a shopping list from a CSV file or spreadsheet, and put it all in the cart."""
    quantities, rows = await cart.to_import(shopping_list)
    for product_id, quantity in quantities.items():
        shop.setQuantity(product_id, quantity)
    skipped = sum(bool(row["Skipped"]) for row in rows)
    total = await cart.total()
    return {"lines_added": len(rows) - skipped, "lines_skipped": skipped, "cart_total": total}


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
        """List all of the customer's orders, with the day that each arrived or should arrive."""
        return [overview(order) for order in json.loads(shop.orders())]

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

    def about_cancelling(order_id: str) -> pagehand.Confirm:
        order = find_order(order_id)
        number, status = order["order"], order["status"].lower()
        if status != "being packed":
            raise pagehand.ToolError(f"Order {number} can't be cancelled: it is already {status}.")
        table = pagehand.Table([{"Items": order["items"], "Refund": order["total"]}], title="Order")
        return pagehand.Confirm(f"Cancel order {number}?", show=table, danger=True)

    @chat.tool(
        label="Cancelling your order",
        confirm=about_cancelling,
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
        return {
            "total_spent": dollars(sum(month["Dollars"] for month in months) * 100),
            "months": [{"month": m["Month"], "spent": dollars(m["Dollars"] * 100)} for m in months],
        }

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


def overview(order: Record) -> Record:
    columns = {key: order[key] for key in ("order", "placed", "status", "total")}
    return columns | {"delivery": order.get("delivered") or order.get("expected")}


def find_order(order_id: str) -> Record:
    orders: dict[str, Record] = {order["order"]: order for order in json.loads(shop.orders())}
    number = re.sub(r"\D", "", order_id)  # Visitors also write "#1042".
    if number not in orders:
        raise pagehand.ToolError(f'There is no order "{order_id}". Yours: {", ".join(orders)}.')
    return orders[number]


add_event_listener(window, "shop:account", follow_sign_in)
follow_sign_in()
