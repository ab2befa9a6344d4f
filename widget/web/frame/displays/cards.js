/** Cards: a title, which may be a link, with some text and a picture. */

import { isAmong } from "../../protocol/origins.js";
import { element } from "../view/dom.js";
import { link } from "../view/link.js";

/** @typedef {{title: string, text: string | null, url: string | null, image: string | null}} Card */

/** @type {Set<string>} */
const refused = new Set();

/** @type {import("./main.js").Renderer} */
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
 * Loading an image tells its server whatever is in the address, so the site says which may hear.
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
