"""The manual's pictures. Each function marked `@scene` returns the PNG of its own name.

A scene gets a new page and an empty folder. It uses the product as a visitor would, and waits for
what the picture is meant to show, so that it fails instead of taking a picture of something else.
"""

import json
import os
import re
import secrets
from contextlib import closing, contextmanager
from unittest.mock import patch

from playwright.sync_api import expect

from pagehand_server import sign_identity
from pagehand_server.dashboard import sign_in_link
from pagehand_server.store import Database
from support import todo_admin, traffic
from support.bookshop import bookshop, sign_in
from support.demo import demo
from support.examples import copy_example, uvicorn
from support.history import conversation, write
from support.inventory_stage import inventory_staged, signed_in
from support.manual import blocks
from support.provider_mocks import mock_provider
from support.servers import PAGEHAND
from support.stage import staged
from support.visitor import Visitor

SCENES = {}

ORDER_TOOLS = '''import pagehand

chat = pagehand.get_instance()
ORDERS = {"1042": {"status": "shipped", "carrier": "Heron Post"}}


@chat.tool(label="Checking your order", read_only=True)
def get_order_status(order_id: str) -> dict:
    """Return the shipping status of one of the customer's orders."""
    return ORDERS[order_id]


@chat.tool(confirm="Cancel order {order_id}?")
def cancel_order(order_id: str) -> None:
    """Cancel an order that has not shipped."""
    ORDERS[order_id]["status"] = "cancelled"
'''

SPENDING_BY_ITEM = """
const rows = ["May", "June", "July", "August"].flatMap((month, m) =>
  ["Tea", "Teaware", "Gifts"].map((item, i) =>
    ({ month, item, total: 20 + ((m + 2) * (i + 3) * 7) % 45 })));
const orders = [["1042", "2026-08-14", "1249.00"], ["1017", "2026-07-02", "89.90"]].map(
  ([Order, Placed, Total]) => ({ Order, Placed, Total, url: `/orders/${Order}` }));
Pagehand.registerTool({name: "spending", description: "Show spending.", readOnly: true,
  handler(_, call) {
    const title = "Spending by item";
    call.show(Pagehand.Chart(rows,
      { x: "month", y: "total", series: "item", stacked: true, title }));
    call.show(Pagehand.Table(orders, { title: "Orders", link: "url" }));
  },
});
"""

TEA_BY_MONTH = """from collections import Counter

tea = Counter()
for row in await tools.purchases():
    if row["item"] == "tea":
        tea[row["day"][:7]] += row["cents"]
rows = [{"month": month, "dollars": cents / 100} for month, cents in sorted(tea.items())]
show(Chart(rows, x="month", y="dollars", title="Tea by month"))
[(month, cents)] = tea.most_common(1)
print(f"You spent most on tea in {month}: ${cents / 100:,.2f}.")
"""


def scene(function):
    SCENES[function.__name__] = function
    return function


@scene
def chat(page, folder):
    with in_the_demo(page) as visitor:
        ask(visitor, "Where is order 1042?", "Heron Post")
        ask(visitor, "Do you have teapots under $50?", "Clay Teapot")
        return whole(page)


@scene
def approval(page, folder):
    call = ("change_address", {"order_id": 1043, "address": "12 Mill Lane, Leeds"})
    with staged(folder) as stage:
        stage.script = lambda request: [call]
        visitor = Visitor(page).open(stage.publish(python=blocks("approvals.md", "python")[0]))
        visitor.send("I have moved. Please send order 1043 to 12 Mill Lane, Leeds")
        expect(visitor.log).to_contain_text("Leeds?", timeout=120_000)
        expect(visitor.frame.get_by_role("button", name="Allow", exact=True)).to_be_enabled()
        return only_the_chat(page)


@scene
def preview(page, folder):
    devices = [{"name": name, "status": "Active"} for name in ("edge-1", "edge-2", "core-1")]
    call = ("set_status", {"ids": ["7f3a", "91c0", "c2d4"], "status": "Offline"})
    with staged(folder) as stage:
        stage.script = lambda request: [call]
        page.route("**/api/devices/*", lambda route: route.fulfill(json=devices))
        tools = "\n".join(blocks("approvals.md", "python")[:2])
        visitor = Visitor(page).open(stage.publish(python=tools))
        visitor.send("Take the three Oslo devices offline")
        expect(visitor.log).to_contain_text("core-1", timeout=120_000)
        return only_the_chat(page)


@scene
def operation(page, folder):
    change = {"id": 1, "name": "core-1", "status": "offline"}

    def operator(request):
        if request.results:
            return [("devices_partial_update", change)]
        return [("find_tools", {"query": "change a device"})]

    with inventory_staged(folder) as stage:
        stage.script = operator
        visitor = signed_in(page, stage, "editor")
        visitor.send("Rename device 1 to core-1, and mark it as offline")
        expect(visitor.frame.get_by_role("button", name="Allow", exact=True)).to_be_enabled()
        return only_the_chat(page)


@scene
def displays(page, folder):
    with in_the_demo(page) as visitor:
        ask(visitor, "Show my spending", "Spending by month")
        expect(visitor.log.locator("canvas")).to_be_visible()
        visitor.log.get_by_text("Show my spending").evaluate("asked => asked.scrollIntoView()")
        return only_the_chat(page)


@scene
def series(page, folder):
    page.set_viewport_size({"width": 1100, "height": 760})
    with staged(folder) as stage:
        stage.script = lambda request: "Here it is." if request.results else [("spending", {})]
        visitor = Visitor(page).open(stage.publish(javascript=SPENDING_BY_ITEM))
        ask(visitor, "What did I buy this year?", "Here it is.")
        expect(visitor.log.locator("canvas")).to_be_visible()
        visitor.log.get_by_role("figure").evaluate("chart => chart.scrollIntoView()")
        return only_the_chat(page)


@scene
def forms(page, folder):
    book = {"name": "Tehanu", "author": "Le Guin", "genres": ["Fantasy"]}
    book |= {"published_0": "1990-03-01", "published_1": "09:00"}
    done = "I have filled it in. Check the marked fields, and press Save."
    with bookshop(folder) as stage:
        stage.script = lambda request: done if request.results else [("fill_form", book)]
        sign_in(page, stage)
        visitor = Visitor(page).open(f"{stage.admin}/books/book/add/")
        page.get_by_role("button", name="Toggle navigation").click()
        ask(visitor, "Add Le Guin's Tehanu, a fantasy from 1 March 1990 at 9:00", "press Save")
        expect(visitor.button("Undo")).to_be_visible()
        return whole(page)


@scene
def admin(page, folder):
    page.set_viewport_size({"width": 1280, "height": 640})
    with todo_admin.todo_admin(folder, stock=False) as stage:
        stage.script = todo_admin.mark_ticked_rows
        todo_admin.sign_in(page, stage)
        visitor = Visitor(page).open(f"{stage.admin}/todo/task/")
        todo_admin.tick(page, *todo_admin.TITLES[1:4])
        visitor.send("These three are finished")
        expect(visitor.log.locator("tbody tr")).to_have_count(3)
        expect(visitor.button("Allow")).to_be_enabled()
        return page.screenshot()


@scene
def analysis(page, folder):
    def analyst(request):
        if request.results:
            return json.loads(request.results[0])["result"]["output"]
        return [("run_python", {"code": TEA_BY_MONTH})]

    port, config = copy_example("spending", folder), folder / "pagehand.toml"
    with mock_provider("chat", analyst, key=None) as model:
        scripted = f'model = "{model.model}"\nbase_url = "{model.base_url}"'
        config.write_text(re.sub("(?m)^model = .*", scripted, config.read_text()))
        with uvicorn("main:app", port, folder) as origin:
            visitor = Visitor(page).open(origin)
            ask(visitor, "Which month did I spend most on tea?", "You spent most on tea in 2025")
            expect(visitor.log.locator("canvas")).to_be_visible()
            return only_the_chat(page)


@scene
def inspector(page, folder):
    page.set_viewport_size({"width": 1100, "height": 680})
    with staged(folder, model="basic", base_url=None) as stage:
        head = stage.loader('data-key="shop" data-debug defer')
        visitor = Visitor(page).open(stage.publish(python=ORDER_TOOLS, head=head))
        ask(visitor, "What is the status of order 1042?", "Heron Post")
        panel = page.locator("pagehand-inspector")
        panel.locator("summary", has_text="get_order_status").click()
        expect(panel.locator(".calls li")).to_contain_text("succeeded")
        return whole(page)


@scene
def dashboard(page, folder):
    page.set_viewport_size({"width": 1200, "height": 672})
    secret = secrets.token_hex()
    with patch.dict(os.environ, PAGEHAND_ADMIN_SECRET=secret), staged(folder) as stage:
        with closing(Database(stage.config["database"])) as database:
            traffic.fill(database, 1500)
        page.goto(f"{stage.assistant}/dashboard/{sign_in_link(secret)}")
        page.get_by_role("link", name="Overview").click()
        expect(page.get_by_role("heading", name="Overview")).to_be_visible()
        return whole(page)


@scene
def history(page, folder):
    days_ago = {
        "Where is order 1042?": 0.1,
        "Which tea has no caffeine?": 1,
        "How do I return a teapot?": 3,
        "Show my spending by month": 8,
        "Do you ship to Canada?": 20,
    }
    with (
        patch.dict(os.environ, PAGEHAND_IDENTITY_SECRET=secrets.token_hex()),
        staged(folder, {"title": "Tea help", "history": True}) as stage,
    ):
        with closing(Database(stage.config["database"])) as database:
            for question, days in days_ago.items():
                write(database, conversation(question, subject="7", ago=days * 86_400))
        head = stage.loader(f'data-key="shop" data-identity="{sign_identity("7")}"')
        visitor = Visitor(page).open(stage.publish(head=head))
        visitor.button("History").click()
        rows = visitor.frame.get_by_role("region", name="History").get_by_role("listitem")
        expect(rows).to_have_count(len(days_ago))
        return only_the_chat(page)


@scene
def appearance(page, folder):
    site = {
        "title": "Tea help",
        "greeting": "Hello! Ask about our teas or your order.",
        "suggestions": ["Where is my order?", "Which tea has no caffeine?"],
        "strings": {"placeholder": "Ask about tea…"},
        "theme": "dark",
    }
    with staged(folder, site) as stage:
        head = stage.loader('data-key="shop" data-color="#b4532a" defer')
        visitor = Visitor(page).open(stage.publish(head=head))
        expect(visitor.button("Where is my order?")).to_be_visible()
        return only_the_chat(page)


@contextmanager
def in_the_demo(page):
    """Yields a visitor who has signed in to the demo and opened its chat."""
    with demo(PAGEHAND) as addresses:
        visitor = Visitor(page)
        page.goto(addresses["Shop"])
        page.get_by_role("button", name="Sign in").click()
        visitor.launcher.click()
        yield visitor


def ask(visitor, question, expected):
    visitor.send(question)
    expect(visitor.log).to_contain_text(expected)
    visitor.until_idle()


def whole(page, **options):
    page.mouse.move(0, 0)
    # Scrolling, a chart's drawing and pictures in cards give no sign that they have finished.
    page.wait_for_timeout(1000)
    return page.screenshot(animations="disabled", **options)


def only_the_chat(page):
    return whole(page, clip=page.locator("iframe[title=Chat]").bounding_box())
