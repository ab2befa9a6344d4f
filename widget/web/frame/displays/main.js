/**
 * The entry point of displays.js, which draws what a tool shows, in the chat and in the inspector.
 * It is fetched on first use.
 */

import { element } from "../view/dom.js";
import { cards } from "./cards.js";
import css from "./displays.css";
import { chart, image } from "./figures.js";
import { file } from "./files.js";
import { parse } from "./parse.js";
import { table } from "./table.js";

/**
 * @typedef {object} Place Where a display is drawn.
 * @property {Record<string, any>} strings
 * @property {string} pageUrl The page's address, against which relative addresses are resolved.
 * @property {string[]} imageOrigins
 * @property {AbortSignal} signal Aborted once the displays have been removed.
 * @property {(enlarged: boolean) => void} [onEnlarge]
 * @typedef {(display: any, place: Place) => HTMLElement | Promise<HTMLElement>} Renderer
 */

/** @type {Record<string, Renderer>} */
const RENDERERS = { table, chart, cards, file, image };

/**
 * The displays' styles, for the caller's document or shadow root to adopt. A constructed sheet
 * needs no allowance in a CSP.
 */
export const sheet = new CSSStyleSheet();
sheet.replaceSync(css);

/**
 * Returns the element for a display. Rejects if the JSON is not a display.
 * @param {string} json
 * @param {Place} place
 */
export async function draw(json, place) {
  const display = await parse(json);
  // The chat's log is a live region. Switch that off here, or a screen reader would read out every
  // page of a table as the visitor turns to it.
  return element(
    "div",
    { className: "display", ariaLive: "off" },
    await RENDERERS[display.kind](display, place),
  );
}
