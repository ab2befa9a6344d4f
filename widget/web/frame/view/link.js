/** The one check of an address that a model or a tool has given. */

import { element } from "./dom.js";

/**
 * The attributes of a link to `href`, if that is safe to follow.
 * @param {string | null} href
 * @param {string} pageUrl
 */
export function anchor(href, pageUrl) {
  const url = href && URL.canParse(href, pageUrl) ? new URL(href, pageUrl) : undefined;
  if (!url || !/^(https?|mailto|tel):$/.test(url.protocol)) return;
  // The conversation follows the visitor around the site; other sites open beside it.
  const target = url.origin === new URL(pageUrl).origin ? "_top" : "_blank";
  return { href: url.href, target, rel: "noopener" };
}

/**
 * Whom an address leads to: a host, or the recipient of a mail or a call. The browser's parser
 * leaves a user name out of the host, and spells letters outside ASCII as `xn--…`.
 * @param {URL} url
 */
export const destination = (url) => url.host || url.pathname || url.protocol;

/**
 * A link, if `href` is one that is safe to follow; else only its content.
 * @param {string | null} href
 * @param {string} pageUrl
 * @param {...(Node | string)} content
 */
export function link(href, pageUrl, ...content) {
  const attributes = anchor(href, pageUrl);
  return attributes ? element("a", attributes, ...content) : element("span", {}, ...content);
}
