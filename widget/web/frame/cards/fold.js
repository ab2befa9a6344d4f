/** A "Details" button that shows and hides a part of a card or a receipt. */

import { element } from "../view/dom.js";
import { strings } from "./strings.js";

/**
 * Hides `content`, and returns its button.
 * @param {HTMLElement} content
 */
export function foldButton(content) {
  const button = element("button", { className: "fold", ariaExpanded: "false" }, strings.details);
  content.hidden = true;
  button.onclick = () => {
    content.hidden = !content.hidden;
    button.ariaExpanded = `${!content.hidden}`;
  };
  return button;
}
