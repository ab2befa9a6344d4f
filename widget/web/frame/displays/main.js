/** displays.js: draws what a tool shows, in the chat and in the inspector. It is fetched on first use. */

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
 * @property {string} pageUrl Relative addresses are the page's.
 * @property {string[]} imageOrigins
 * @property {AbortSignal} signal Aborted once its displays have gone.
 * @property {(enlarged: boolean) => void} [onEnlarge]
 * @typedef {(display: any, place: Place) => HTMLElement | Promise<HTMLElement>} Renderer
 */

/** @type {Record<string, Renderer>} */
const RENDERERS = { table, chart, cards, file, image };

/** For the caller's document or shadow root to adopt. It needs no allowance in a CSP. */
export const sheet = new CSSStyleSheet();
sheet.replaceSync(css);

/**
 * Rejects if the JSON is no display.
 * @param {string} json
 * @param {Place} place
 */
export async function draw(json, place) {
  const display = await parse(json);
  // In the chat's log, a screen reader would read out each page of a table as it is turned.
  return element(
    "div",
    { className: "display", ariaLive: "off" },
    await RENDERERS[display.kind](display, place),
  );
}
