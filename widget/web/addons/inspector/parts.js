import { element } from "../../frame/view/dom.js";

/**
 * Text that may be long enough to scroll, which the keyboard must then be able to reach.
 * @param {string} label
 * @param {string} text
 */
export function block(label, text) {
  return element("pre", { tabIndex: 0, role: "group", ariaLabel: label }, text);
}

/**
 * @param {string} title
 * @param {...HTMLElement} content
 */
export function pane(title, ...content) {
  const scroller = element("div", { tabIndex: 0, role: "group", ariaLabel: title }, ...content);
  return element("section", { lang: "en", dir: "ltr" }, element("h2", {}, title), scroller);
}

/** @param {string} text */
export const note = (text) => element("p", { className: "note" }, text);
