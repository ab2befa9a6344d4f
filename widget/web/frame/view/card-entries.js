/** Fetches cards.js, which draws cards and receipts, once the log has a call that needs it. */

import { chunk } from "../../protocol/chunk.js";
import { element } from "./dom.js";
import { strings } from "./strings.js";

/** @type {ReturnType<typeof import("../cards/main.js").start> | undefined} */
let entries;
/** @type {"unasked" | "fetching" | "failed"} */
let progress = "unasked";

/**
 * Returns what makes the entries of cards, or nothing while cards.js is not here.
 * @param {() => void} changed Called when the fetch that this call starts has ended.
 */
export function cardEntries(changed) {
  if (progress === "unasked") {
    progress = "fetching";
    chunk("cards.js", location.href)
      .then((module) => (entries = module.start(strings)))
      .catch(() => (progress = "failed"))
      .then(changed);
  }
  return entries;
}

/**
 * Returns what stands in the place of a card or a receipt until cards.js is here: nothing, or else
 * an offer to fetch it again.
 * @param {string} id The call's id.
 * @param {() => void} changed
 * @returns {import("./entries.js").Entry[]}
 */
export function standIn(id, changed) {
  if (progress !== "failed") return [];
  const retry = () => {
    progress = "unasked";
    changed();
  };
  const draw = () =>
    element(
      "p",
      { className: "activity" },
      `${strings.display_failed} `,
      element("button", { onclick: retry }, strings.retry),
    );
  return [{ key: `${id} missing`, look: 0, draw }];
}
