/** Model text as DOM. It can run no script and load nothing: HTML stays text, images become links. */

import DOMPurify from "dompurify";
import { Marked } from "marked";
import { element } from "./dom.js";

const TAGS = "p br hr a em strong del code pre blockquote ul ol li h2";
const TABLE_TAGS = "table thead tbody tr th td";
// Each quote or list within another is parsed anew, and indented further.
const TOO_DEEP = /^(?:[ \t]*(?:>|[-*+][ \t]|\d+[.)][ \t])){20}/m;

/** @param {string} text */
const escape = (text) => text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);

const marked = new Marked({
  breaks: true,
  // Not recognizing HTML at all leaves it to be escaped as any other text.
  tokenizer: { html: () => undefined, tag: () => undefined },
  // Whatever level the model chose, a heading comes straight under the chat's title.
  walkTokens(token) {
    if (token.type === "heading") token.depth = 2;
  },
  renderer: {
    image: ({ href, text }) => `<a href="${escape(href)}">${escape(text || href)}</a>`,
    checkbox: ({ checked }) => (checked ? "☑ " : "☐ "),
  },
});

/**
 * @param {string} text
 * @param {string} pageUrl Relative links are the page's, not the frame's.
 */
export function markdown(text, pageUrl) {
  try {
    if (!TOO_DEEP.test(text)) return render(text, pageUrl);
  } catch {
    // One message that cannot be rendered must not take the chat with it.
  }
  return element("p", { className: "plain" }, text);
}

/** @type {(text: string, pageUrl: string) => DocumentFragment} */
function render(text, pageUrl) {
  const clean = DOMPurify.sanitize(marked.parse(text, { async: false }), {
    ALLOWED_TAGS: `${TAGS} ${TABLE_TAGS}`.split(" "),
    ALLOWED_ATTR: ["href", "start", "align"],
    RETURN_DOM_FRAGMENT: true,
  });
  const fragment = clean ?? new DocumentFragment();
  for (const anchor of fragment.querySelectorAll("a")) {
    anchor.replaceWith(link(anchor.getAttribute("href"), pageUrl, ...anchor.childNodes));
  }
  for (const table of fragment.querySelectorAll("table")) {
    const scroller = element("div", { className: "table", tabIndex: 0 });
    table.replaceWith(scroller);
    scroller.append(table);
  }
  return fragment;
}

/**
 * A link, if `href` is one that is safe to follow; else only its content.
 * @param {string | null} href
 * @param {string} pageUrl
 * @param {...(Node | string)} content
 */
export function link(href, pageUrl, ...content) {
  const url = href && URL.canParse(href, pageUrl) ? new URL(href, pageUrl) : undefined;
  if (!url || !/^(https?|mailto|tel):$/.test(url.protocol)) return element("span", {}, ...content);
  // The conversation follows the visitor around the site; other sites open beside it.
  const target = url.origin === new URL(pageUrl).origin ? "_top" : "_blank";
  return element("a", { href: url.href, target, rel: "noopener" }, ...content);
}
