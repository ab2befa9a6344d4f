/** Draws a call's arguments for the visitor to read: on a card, a receipt or the page's prompt. */

import { element } from "./dom.js";

/**
 * Returns an element that is hidden if there are no arguments.
 * @param {Record<string, unknown>} values
 */
export function drawArguments(values) {
  const rows = Object.entries(values).flatMap(([name, value]) => [
    element("dt", {}, name.replaceAll("_", " ")),
    element("dd", { dir: "auto" }, typeof value === "string" ? value : JSON.stringify(value)),
  ]);
  return element("dl", { hidden: !rows.length }, ...rows);
}
