import js
import pagehand

SKU = {"type": "object", "properties": {"sku": {"type": "string"}}, "required": ["sku"]}


def opening_hours() -> str:
    """Return the shop's opening hours."""
    return "9 to 5"


def go(path):
    js.location.hash = path


chat = pagehand.init(
    {
        "apiKey": "shop",
        "builtInTools": {"catalog": False, "navigate": True},
        "tools": [opening_hours, {"name": "ping", "description": "Ping.", "execute": lambda: "pong"}],
    },
    onNavigate=go,
    maskErrors=True,
)
assert chat is pagehand.getInstance() is pagehand.get_instance("shop")
assert isinstance(chat, pagehand.Chat)


@chat.tool
def broken() -> None:
    """Fail."""
    raise ValueError("A secret")


@chat.tool(label="Checking your order", read_only=True, timeout=5, examples=["Where is it?"])
async def get_order(order_id: int, call: pagehand.Call) -> dict:
    """Return an order.

    Args:
        order_id: The order's number.
    """
    call.progress("Looking")
    try:
        await pagehand.request("GET", "/api/status/404", params={"id": order_id})
    except pagehand.ToolError as error:
        return {"id": order_id, "status": error.status}


@chat.tool(confirm="Cancel order {order_id}?")
async def cancel_order(order_id: int) -> dict:
    """Cancel an order."""
    return await pagehand.request("POST", "/api/write", json={"cancel": order_id})


@chat.tool(name="get_stock", description="Count the stock.", parameters=SKU, displayName="Counting", readOnly=True)
def stock(sku: str) -> dict:
    return {sku: 3}


def refuse(arguments, call):
    raise pagehand.ToolError(f"No {arguments['sku']} today.")


chat.registerTool({"name": "reserve", "description": "Reserve.", "parameters": SKU, "execute": refuse})
chat.register_tool({"name": "get_price", "description": "The price."}, parameters=SKU, handler=lambda arguments: 4.5, readOnly=True)
chat.register_tool(name="withdrawn", description="Gone at once.", handler=lambda arguments: None)
assert chat.unregisterTool("withdrawn") and not chat.unregister_tool("withdrawn")
assert chat.getRegisteredTools() == chat.get_registered_tools()
chat.setContext({"plan": "gold-plan"})
chat.on("message", lambda message: print("heard", message["role"], message["text"]))
