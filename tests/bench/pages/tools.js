// The tools of tools.py, in JavaScript.
const text = { type: "string" };
const object = (properties, ...required) => ({ type: "object", properties, required });
const get = (path, query) =>
  fetch(`${path}?${new URLSearchParams(query)}`).then((answer) => answer.json());
const post = (path, body) =>
  fetch(path, { method: "POST", body: JSON.stringify(body) }).then((answer) => answer.json());

const tools = [
  {
    name: "get_order",
    description: "Return one of the customer's orders.",
    parameters: object({ order_id: text, lines: { type: "integer", default: 10 } }, "order_id"),
    label: "Checking your order",
    readOnly: true,
    examples: ["Where is my parcel?"],
    handler: ({ order_id, lines = 10 }) => ({ id: order_id, status: "shipped", lines }),
  },
  {
    name: "list_orders",
    description: "List the customer's orders.",
    parameters: object({ since: { ...text, format: "date" }, status: { enum: ["open", "sent"] } }),
    readOnly: true,
    handler: (query) => get("/api/orders", query),
  },
  {
    name: "search",
    description: "Search the shop.",
    parameters: object({ query: text, max_price: { type: "number" } }, "query"),
    readOnly: true,
    handler: (query) => get("/api/search", query),
  },
  {
    name: "add_to_cart",
    description: "Put products in the cart.",
    parameters: object(
      {
        lines: {
          type: "array",
          items: object({ sku: text, quantity: { type: "integer" } }, "sku"),
        },
      },
      "lines",
    ),
    confirm: false,
    handler: ({ lines }) => post("/api/cart", lines),
  },
  {
    name: "cancel_order",
    description: "Cancel an order that has not shipped.",
    parameters: object({ order_id: text }, "order_id"),
    confirm: "Cancel order {order_id}?",
    handler: ({ order_id }, call) => post("/api/cancel", { id: order_id, key: call.id }),
  },
];
window.Pagehand.init({ tools });
performance.mark("registered");
