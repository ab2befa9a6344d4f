/** What the assistant may know of the page: its address and its visible text, but no form value. */

import { Visibility } from "./visibility.js";

const EXCERPT_CHARS = 3000;
// Reading holds up the page, so it ends after this many nodes even if they had little text.
const MAX_NODES = 30000;
export const IGNORED = "[data-pagehand-ignore]";
export const SKIPPED =
  "script, style, noscript, template, nav, textarea, select, output, py-script, py-config, " +
  `[contenteditable], [role=textbox], [role=combobox], [aria-hidden=true], ${IGNORED}`;

export function describePage() {
  const visibility = new Visibility();
  const mains = [...document.querySelectorAll("main, [role=main]")];
  const root = mains.find((main) => visibility.mayShowContent(main)) ?? document.body;
  return {
    url: bareAddress(),
    title: document.title,
    description: document.querySelector("meta[name=description i]")?.getAttribute("content"),
    excerpt: root && !root.closest(SKIPPED) ? readText(root, visibility) : "",
  };
}

/**
 * As much of each link's text as the model may be told. `navigate` offers these as hints.
 * @param {Iterable<Element>} links
 */
export function visibleLinkTexts(links) {
  const visibility = new Visibility();
  return [...links].map((link) => (link.closest(IGNORED) ? "" : readText(link, visibility)));
}

/**
 * The page's address without the parts in which sites put tokens. The server removes the same parts
 * again, in `_contract/addresses.py`.
 */
function bareAddress() {
  const url = new URL(location.href);
  url.username = url.password = url.search = url.hash = "";
  url.pathname = url.pathname.replace(/;[^/=;]*=[^/]*/g, "");
  return url.href;
}

/**
 * The visible text in an element, with a line for each block and for each row of a table.
 * @param {Element} root
 * @param {Visibility} visibility
 * @param {number} [limit] The most characters to return.
 * @param {Range} [range] The part of the element to read, if not all of it.
 */
export function readText(root, visibility, limit = EXCERPT_CHARS, range) {
  let text = "";
  let nodes = 0;
  /** @param {string} more White space is merged at once, so that it does not use up the limit. */
  function add(more) {
    if (more === "\n") text = `${text.trimEnd()}\n`;
    else text += /\s/.test(text.at(-1) ?? " ") ? more.trimStart() : more;
  }
  /** @param {Node} node */
  function read(node) {
    if (node instanceof Text) {
      const start = node === range?.startContainer ? range.startOffset : 0;
      const end = node === range?.endContainer ? range.endOffset : node.length;
      add(visibility.text(node, start, end).replace(/\s+/g, " "));
    }
    if (!(node instanceof Element) || node.matches(SKIPPED)) return;
    // A drawing can have thousands of shapes, and none of them needs measuring.
    if (node instanceof SVGElement && !node.textContent?.trim()) return;
    if (!visibility.mayShowContent(node)) return;
    const { display, position } = getComputedStyle(node);
    const isInline = display.startsWith("inline") && node.localName !== "br";
    const gap = display === "table-cell" ? " " : isInline ? "" : "\n";
    const before = text;
    add(gap);
    const opened = text;
    for (let child = node.firstChild; child; child = child.nextSibling) {
      if (range && !range.intersectsNode(child)) continue;
      if (text.length > limit || ++nodes > MAX_NODES) break;
      read(child);
    }
    // A box outside the flow with nothing to read, such as a screen reader's label, breaks no line.
    if (text === opened && /absolute|fixed/.test(position)) text = before;
    else add(gap);
  }
  read(root);
  return text.trim().slice(0, limit);
}
