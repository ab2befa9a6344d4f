/** Small elements that the inspector's panes share. */

import { element } from "../../frame/view/dom.js";

/**
 * Returns a block of text. It can take the focus, so that the keyboard can scroll a long one.
 * @param {string} label
 * @param {string} text
 */
export function block(label, text) {
  return element("pre", { tabIndex: 0, role: "group", ariaLabel: label }, text);
}

/**
 * Returns a titled section whose content scrolls.
 * @param {string} title
 * @param {...HTMLElement} content
 */
export function pane(title, ...content) {
  const scroller = element("div", { tabIndex: 0, role: "group", ariaLabel: title }, ...content);
  return element("section", { lang: "en", dir: "ltr" }, element("h2", {}, title), scroller);
}

/**
 * Returns a paragraph of secondary text.
 * @param {string} text
 */
export const note = (text) => element("p", { className: "note" }, text);
