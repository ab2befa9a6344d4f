/**
 * The cart, the sign-in and the orders: what a real shop keeps on its server.
 * Every change fires "shop:change" on the window; signing in or out also fires "shop:account".
 */

/**
 * @typedef {object} State
 * @property {Record<string, number>} cart Quantities by product id.
 * @property {boolean} signedIn
 * @property {string[]} cancelled Order numbers.
 */

/**
 * @typedef {object} Order
 * @property {string} order
 * @property {"Being packed" | "Shipped" | "Delivered" | "Cancelled"} status
 * @property {string} [carrier]
 * @property {string} [expected]
 * @property {string} [delivered]
 * @property {string} placed
 * @property {string} items
 * @property {string} total
 */

/** The most of one product that the cart can hold. */
export const MAX_QUANTITY = 99;

const KEY = "slow-kettle";
/** @type {State} */
const INITIAL = { cart: { sencha: 1, "glass-teapot": 1 }, signedIn: false, cancelled: [] };

/** @type {[order: string, daysAgo: number, items: string, total: string][]} */
const EARLIER = [
  ["988", 61, "2 × Stoneware Mug, 1 × Spring Sencha", "$54.00"],
  ["951", 92, "2 × Spring Sencha", "$32.00"],
  ["904", 123, "1 × Glass Teapot, 3 × Spring Sencha", "$80.00"],
];

let state = INITIAL;
state = load();

/** @returns {State} */
function load() {
  try {
    return { ...INITIAL, ...JSON.parse(localStorage.getItem(KEY) ?? "{}") };
  } catch {
    return state; // Storage is blocked or unreadable: carry on with what this page holds.
  }
}

/**
 * Switches to a new state, and fires the events that redraw the page.
 * @param {State} next
 */
function adopt(next) {
  const accountChanged = next.signedIn !== state.signedIn;
  state = next;
  if (accountChanged) dispatchEvent(new Event("shop:account"));
  dispatchEvent(new Event("shop:change"));
}

/** @param {Partial<State>} change */
function update(change) {
  const next = { ...state, ...change };
  try {
    localStorage.setItem(KEY, JSON.stringify(next));
  } catch (error) {
    console.warn("The shop could not save this change, so it lasts only for this page.", error);
  }
  adopt(next);
}

// Reload the state when another tab changes it, and when Back restores this page from the cache.
addEventListener("storage", (event) => {
  if (event.key === KEY || event.key === null) adopt(load());
});
addEventListener("pageshow", (event) => {
  if (event.persisted) adopt(load());
});

export const cart = () => state.cart;
export const isSignedIn = () => state.signedIn;
export const toggleSignIn = () => update({ signedIn: !state.signedIn });
/** Puts the cart, the sign-in and the orders back as they were on the first visit. */
export const restore = () => update(INITIAL);

/**
 * Sets how many of a product are in the cart.
 * @param {string} id
 * @param {number} quantity Zero removes the product.
 */
export function setQuantity(id, quantity) {
  const next = { ...state.cart, [id]: Math.min(quantity, MAX_QUANTITY) };
  if (quantity < 1) delete next[id];
  update({ cart: next });
}

/**
 * Formats the date `offset` days from today. Dates are relative so that the shipped parcel is
 * always still on its way.
 * @param {number} offset
 */
function day(offset) {
  const date = new Date();
  date.setDate(date.getDate() + offset);
  return date.toLocaleDateString("en-US", { dateStyle: "long" });
}

/**
 * The customer's orders, newest first. A guest has none.
 * @returns {Order[]}
 */
export function orders() {
  if (!state.signedIn) return [];
  /** @type {Order[]} */
  const all = [
    {
      order: "1043",
      status: "Being packed",
      placed: day(-1),
      items: "1 × Ceremonial Matcha, 1 × Bamboo Whisk",
      total: "$45.00",
    },
    {
      order: "1042",
      status: "Shipped",
      carrier: "Heron Post",
      expected: day(2),
      placed: day(-3),
      items: "1 × Clay Teapot, 1 × Roasted Oolong",
      total: "$64.00",
    },
    {
      order: "1017",
      status: "Delivered",
      carrier: "Heron Post",
      delivered: day(-26),
      placed: day(-30),
      items: "2 × Earl Grey, 1 × Brass Strainer",
      total: "$35.00",
    },
    ...EARLIER.map(([order, daysAgo, items, total]) => ({
      order,
      status: /** @type {const} */ ("Delivered"),
      carrier: "Heron Post",
      delivered: day(4 - daysAgo),
      placed: day(-daysAgo),
      items,
      total,
    })),
  ];
  return all.map((order) =>
    state.cancelled.includes(order.order) ? { ...order, status: "Cancelled" } : order,
  );
}

/**
 * Whether an order can still be cancelled.
 * @param {Order} order
 */
export const canCancel = (order) => order.status === "Being packed";

/**
 * Cancels an order, if it can still be cancelled.
 * @param {string} number
 * @returns {boolean} Whether the order was cancelled by this call.
 */
export function cancelOrder(number) {
  if (!orders().some((order) => order.order === number && canCancel(order))) return false;
  update({ cancelled: [...state.cancelled, number] });
  return true;
}

/**
 * What tools.py sees as `window.shop`. Lists and objects are passed as JSON strings, so that Python
 * needs no proxy for them.
 */
export const forPython = {
  maxQuantity: MAX_QUANTITY,
  cart: () => JSON.stringify(cart()),
  orders: () => JSON.stringify(orders()),
  isSignedIn,
  setQuantity,
  cancelOrder,
};
