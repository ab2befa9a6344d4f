/** Detects Shopify and WooCommerce pages, so that only a store loads Python for product search. */

/**
 * @typedef {object} Store
 * @property {"shopify" | "woocommerce"} kind
 * @property {string} root The path on which the URLs of the store's API are built.
 * @property {string} [currency]
 */

const WOOCOMMERCE_MARKERS =
  'meta[name=generator][content^="WooCommerce" i], ' +
  "body.woocommerce-js, body.woocommerce-no-js, body.woocommerce-page";

/**
 * Returns the store that this page belongs to, if any.
 * @returns {Store | undefined}
 */
export function detectStore() {
  const { Shopify, woocommerce_params, wc_add_to_cart_params } =
    /** @type {Record<string, any>} */ (window);
  // A headless storefront or a Buy Button also defines `Shopify`, but has neither its routes nor
  // the API.
  if (typeof Shopify?.routes?.root === "string") {
    return { kind: "shopify", root: Shopify.routes.root, currency: Shopify.currency?.active };
  }
  const params = woocommerce_params ?? wc_add_to_cart_params;
  if (!params && !document.querySelector(WOOCOMMERCE_MARKERS)) return undefined;
  const link = document.querySelector('link[rel="https://api.w.org/"]')?.getAttribute("href");
  // Some sites remove the link. `rest_route` on the home page works with any permalinks.
  const root = link ?? `${String(params?.wc_ajax_url ?? "/").split("?")[0]}?rest_route=/`;
  // Keep only the path: behind a proxy or an alias, WordPress names a host that is not the page's.
  return { kind: "woocommerce", root: root.replace(/^(https?:)?\/\/[^/?]*/i, "") };
}
