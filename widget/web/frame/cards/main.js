/** cards.js: approval cards, "Allow all" and receipts. It is fetched for a chat's first card. */

import { allowAllEntry } from "./allow-all.js";
import { CardView } from "./card.js";
import css from "./cards.css";
import { receiptEntry } from "./receipt.js";
import { strings } from "./strings.js";

/** @typedef {import("../engine/cards.js").Card} Card */

/**
 * Adds the cards' styles to the frame, and returns the functions that make the log's entries.
 * @param {typeof strings} frameStrings
 */
export function start(frameStrings) {
  Object.assign(strings, frameStrings);
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
  /** @type {WeakMap<Card, CardView>} */
  const views = new WeakMap();

  return {
    receipt: receiptEntry,

    /**
     * @param {import("../engine/conversation.js").Conversation} conversation
     * @param {Card} card
     * @param {import("../view/shown.js").DrawDisplay} drawDisplay
     * @returns {import("../view/entries.js").Entry}
     */
    card: (conversation, card, drawDisplay) => ({
      key: `${card.id} card`,
      look: card.key,
      draw(signal) {
        const view = new CardView(conversation, card, drawDisplay, signal);
        views.set(card, view);
        return view.node;
      },
      update: () => views.get(card)?.update(),
    }),

    /**
     * @param {import("../engine/state.js").State} state
     * @param {Card[]} onShow
     */
    allowAll: (state, onShow) =>
      allowAllEntry(state, () => onShow.flatMap((card) => views.get(card) ?? [])),
  };
}
