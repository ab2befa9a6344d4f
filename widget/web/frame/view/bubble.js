/** Draws one message. An answer keeps its DOM nodes as it grows and when it is finished. */

import { copy } from "./copy.js";
import { element } from "./dom.js";
import { askBeforeLeaving } from "./leave.js";
import { link } from "./link.js";
import { Markdown } from "./markdown.js";
import { signed } from "./signed.js";
import { strings } from "./strings.js";

/** @typedef {import("../../protocol/types.js").Message} Message */

// Matches a citation marker such as "[source:id]", or the start of one at the end of the text.
const MARKER = / ?\[source:[^\]]*(\]|$)| ?\[(s|so|sou|sour|sourc|source)?$/gi;

/**
 * Returns a message's element, and the function that updates it.
 * @param {Message["role"]} role
 * @param {string} siteKey
 * @param {string} pageUrl
 * @param {import("../engine/server.js").Server} server
 */
export function bubble(role, siteKey, pageUrl, server) {
  const node = element("div", { className: `bubble ${role}`, dir: "auto" });
  const markdown = new Markdown(node, pageUrl);
  askBeforeLeaving(node);
  const list = element("ul", { className: "sources", ariaLabel: strings.sources });
  node.onclick = ({ target }) => {
    const button = /** @type {Element} */ (target).closest("button");
    if (button) copy(button, button.parentNode?.textContent ?? "");
  };

  /**
   * Returns the link to a cited article. An article with no URL of its own is served by the
   * assistant.
   * @param {import("../../protocol/types.js").Source} source
   */
  function item(source) {
    const { id, title, url, anchor } = source;
    const path = id.split("/").map(encodeURIComponent).join("/");
    const address = url ?? `articles/${siteKey}/${path}.html${anchor ? `#${anchor}` : ""}`;
    // A full URL, or a path from the root, is resolved against the site's page. Any other path is
    // relative to the frame, as in the export of a documentation site.
    const isOwn = !/^(?:\/|https?:)/i.test(address);
    return element(
      "li",
      {},
      signed(
        link(isOwn ? new URL(address, location.href).href : address, pageUrl, title),
        source,
        server,
      ),
    );
  }

  /** @type {unknown[]} */
  let last = [];
  /** @type {(message: Message, streaming: boolean) => void} */
  function show({ text, sources }, streaming) {
    const content = [text, sources?.length, streaming];
    if (content.every((part, index) => part === last[index])) return;
    last = content;
    if (role === "user") return node.replaceChildren(text);
    list.remove();
    // The server removes citation markers only from a finished message, so hide them until then.
    markdown.show(sources ? text : text.replace(MARKER, ""), streaming);
    list.replaceChildren(...(sources ?? []).map(item));
    if (sources?.length) node.append(list);
    // A screen reader should hear the finished message, not every piece of it.
    if (node.ariaLive && !streaming) announce(node);
    node.ariaLive = streaming ? "off" : null;
  }

  return { node, show };
}

/**
 * Has a screen reader announce a finished message. Inserting the node again makes the log announce
 * it, but would end a selection or a click in it, so `ariaNotify` is used then.
 * @param {HTMLElement} node
 */
function announce(node) {
  const inUse = node.matches(":active, :focus-within") || getSelection()?.containsNode(node, true);
  if (inUse) /** @type {any} */ (node).ariaNotify?.(node.innerText);
  else node.parentNode?.insertBefore(node, node.nextSibling);
}
