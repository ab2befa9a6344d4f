/** The "Allow all" button below the cards of one step. */

import { awaitsPreview, goesWithAll } from "../engine/cards.js";
import { allowTogether, isSingle } from "./card.js";
import { element } from "../view/dom.js";
import { strings } from "./strings.js";

/**
 * Returns the button's entry for the log.
 * @param {import("../engine/state.js").State} state
 * @param {() => import("./card.js").CardView[]} viewsOnShow
 * @returns {import("../view/entries.js").Entry}
 */
export function allowAllEntry(state, viewsOnShow) {
  const draw = () =>
    element(
      "div",
      { className: "allow-all" },
      element("button", { className: "primary" }, strings.allow_all),
      element("p", {}, strings.allow_all_except),
    );

  /** @param {HTMLElement} node */
  function update(node) {
    const [button, note] = /** @type {[HTMLButtonElement, HTMLElement]} */ ([...node.children]);
    const views = viewsOnShow();
    const covered = views.filter(({ card }) => goesWithAll(card));
    // Until every preview is in, nobody can tell what the button would allow.
    const isWaiting =
      views.some((view) => view.isWaiting) ||
      [...state.cards.values()].some((card) => card.isHidden && awaitsPreview(card));
    node.hidden = !isWaiting && !covered.length;
    note.hidden = isWaiting || covered.length === views.length;
    button.disabled = isWaiting;
    button.onclick = (event) => {
      if (isSingle(event)) allowTogether(covered, true);
    };
  }

  return { key: "allow all", look: 0, draw, update };
}
