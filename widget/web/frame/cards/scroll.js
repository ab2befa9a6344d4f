/** Keeps what the visitor must read in view, on a card that is taller than the chat. */

import { find } from "../view/dom.js";

const MARGIN_PX = 12;

/**
 * Scrolls up if the top of an element is out of view. The log follows its end as it grows, so this
 * waits until the log has been drawn.
 * @param {Element} node
 */
export function scrollUpTo(node) {
  function scroll() {
    if (!node.isConnected) return;
    const scroller = find("#scroller");
    const above = node.getBoundingClientRect().top - scroller.getBoundingClientRect().top;
    scroller.scrollTop += Math.min(0, above - MARGIN_PX);
  }
  requestAnimationFrame(() => setTimeout(scroll));
}
