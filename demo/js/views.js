/** The content of each page, drawn from the products and the current state. */

import { button, h } from "./dom.js";
import * as state from "./state.js";

/**
 * @typedef {object} Product
 * @property {string} id
 * @property {string} name
 * @property {string} category
 * @property {number} cents
 * @property {string} size
 * @property {string} description
 */

/** @param {number} cents */
const dollars = (cents) =>
  (cents / 100).toLocaleString("en-US", { style: "currency", currency: "USD" });

/** @param {Product} product */
const address = (product) => `product.html?id=${product.id}`;

/** @param {Product} product */
const picture = (product) =>
  h("img", {
    class: "tile",
    "data-category": product.category,
    src: `images/${product.id}.svg`,
    alt: "",
  });

/** @param {string} text */
const empty = (text) =>
  h("div", { class: "box" }, h("p", {}, text), h("a", { href: "index.html" }, "Browse the shop"));

/** @param {Product} product */
function card(product) {
  const link = h(
    "a",
    { class: "card", id: `card-${product.id}`, href: address(product) },
    picture(product),
    h("h3", {}, product.name),
    h("p", {}, h("strong", {}, dollars(product.cents)), ` · ${product.size}`),
  );
  const held = state.cart()[product.id];
  if (held) link.append(h("span", { class: "badge" }, `${held} in cart`));
  return h("li", {}, link);
}

/** @param {Product[]} products */
function catalogView(products) {
  const chosen = new URLSearchParams(location.search).get("category");
  const categories = [...new Set(products.map((product) => product.category))];
  const current = categories.find((category) => category === chosen) ?? "All";
  const filters = ["All", ...categories].map((category) =>
    button(
      category,
      { id: `filter-${category}`, "aria-pressed": `${category === current}` },
      () => {
        history.replaceState(null, "", `?${new URLSearchParams({ category })}`);
        dispatchEvent(new Event("shop:change"));
      },
    ),
  );
  const shown = products.filter((product) => current === "All" || product.category === current);
  return [
    h("div", { class: "filters", role: "group", "aria-label": "Category" }, ...filters),
    h("ul", { class: "grid" }, ...shown.map(card)),
  ];
}

/** @param {Product[]} products */
function productView(products) {
  const id = new URLSearchParams(location.search).get("id");
  const product = products.find((candidate) => candidate.id === id);
  if (!product) return [h("h1", {}, "Product not found"), empty("We have no such product.")];
  document.title = `${product.name} · Slow Kettle`;
  const held = state.cart()[product.id] ?? 0;
  const details = h(
    "div",
    {},
    h("a", { href: `index.html?category=${product.category}` }, product.category),
    h("h1", {}, product.name),
    h("p", { class: "price" }, dollars(product.cents), h("small", {}, ` · ${product.size}`)),
    h("p", {}, product.description),
    button("Add to cart", { id: "add", class: "primary", "aria-describedby": "held" }, () =>
      state.setQuantity(product.id, held + 1),
    ),
    h("p", { id: "held", class: "note" }, held ? `${held} in your cart` : ""),
  );
  const related = products.filter((p) => p.category === product.category && p !== product);
  return [
    h("div", { class: "product" }, details, picture(product)),
    h("h2", {}, "You may also like"),
    h("ul", { class: "grid" }, ...related.slice(0, 4).map(card)),
  ];
}

/** @param {Product} product */
function cartLine(product) {
  const { id, name } = product;
  const held = state.cart()[id];
  /** @param {number} quantity */
  const set = (quantity) => () => state.setQuantity(id, quantity);
  const controls = h(
    "div",
    { class: "stepper" },
    button("−", { id: `fewer-${id}`, "aria-label": `One fewer ${name}` }, set(held - 1)),
    h("span", {}, `${held}`),
    button("+", { id: `more-${id}`, "aria-label": `One more ${name}` }, set(held + 1)),
    button("Remove", { id: `remove-${id}`, class: "link", "aria-label": `Remove ${name}` }, set(0)),
  );
  return h(
    "li",
    { class: "line" },
    picture(product),
    h("a", { id: `line-${id}`, href: address(product) }, name),
    h("strong", {}, dollars(product.cents * held)),
    controls,
  );
}

/** @param {Product[]} products */
function cartView(products) {
  const cart = state.cart();
  const held = products.filter((product) => cart[product.id]);
  if (held.length === 0) return [empty("Your cart is empty.")];
  const total = held.reduce((sum, product) => sum + product.cents * cart[product.id], 0);
  return [
    h(
      "div",
      { class: "box" },
      h("ul", {}, ...held.map(cartLine)),
      h("p", { class: "total" }, h("span", {}, "Total"), h("strong", {}, dollars(total))),
    ),
    h("p", { class: "note" }, "Shipping is free. This demo has no checkout."),
  ];
}

/** @param {state.Order} order */
function orderCard(order) {
  const { order: number, status, ...facts } = order;
  const rows = Object.entries(facts).flatMap(([name, value]) => [
    h("dt", {}, name),
    h("dd", {}, value),
  ]);
  const item = h(
    "li",
    { class: "box order" },
    h("h2", {}, `Order ${number}`),
    h("span", { class: "badge", "data-status": status }, status),
    h("dl", {}, ...rows),
  );
  if (state.canCancel(order)) {
    const id = `cancel-${number}`;
    item.append(button(`Cancel order ${number}`, { id }, () => state.cancelOrder(number)));
  }
  return item;
}

function ordersView() {
  if (!state.isSignedIn()) {
    return [empty("Your orders show once you are signed in. It takes one click, in the header.")];
  }
  return [h("ul", {}, ...state.orders().map(orderCard))];
}

/**
 * The function that draws each page, by the body's `data-page`.
 * @type {Record<string, (products: Product[]) => Node[]>}
 */
export const views = {
  catalog: catalogView,
  product: productView,
  cart: cartView,
  orders: ordersView,
};
