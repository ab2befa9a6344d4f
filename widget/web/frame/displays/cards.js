/** Draws the Cards display. Each card has a title, which may be a link, some text and a picture. */

import { isAmong } from "../../protocol/origins.js";
import { element } from "../view/dom.js";
import { link } from "../view/link.js";

/**
 * @typedef {{title: string, text: string | null, url: string | null, image: string | null}} Card
 */

/**
 * The image origins that have already been warned about.
 * @type {Set<string>}
 */
const refused = new Set();

/**
 * Draws a list of cards.
 * @type {import("./main.js").Renderer}
 */
export function cards({ items }, place) {
  /** @param {Card} card */
  const draw = ({ title, text, url, image }) =>
    element(
      "li",
      {},
      picture(image, place),
      element("p", { className: "title", dir: "auto" }, link(url, place.pageUrl, `${title}`)),
      text ? element("p", { className: "text", dir: "auto" }, `${text}`) : "",
    );
  return items.length
    ? element("ul", { className: "cards" }, ...items.map(draw))
    : element("div", {});
}

/**
 * Returns a card's image, or "" if its origin is not allowed. Loading an image sends its address,
 * and any data in that, to a server. So only the page's own origin and the site's `image_origins`
 * are allowed.
 * @type {(address: string | null, place: import("./main.js").Place) => HTMLElement | ""}
 */
function picture(address, { pageUrl, imageOrigins }) {
  if (!address || !URL.canParse(address, pageUrl)) return "";
  const { href, origin, protocol } = new URL(address, pageUrl);
  if (
    !protocol.startsWith("http") ||
    !isAmong(origin, [new URL(pageUrl).origin, ...imageOrigins])
  ) {
    if (!refused.has(origin))
      console.warn(
        "Pagehand: a card's image was left out, since the site's image_origins lacks %s.",
        origin,
      );
    refused.add(origin);
    return "";
  }
  const image = element("img", { alt: "", referrerPolicy: "no-referrer" });
  image.loading = "lazy";
  image.onerror = () => image.remove();
  image.src = href;
  return image;
}
