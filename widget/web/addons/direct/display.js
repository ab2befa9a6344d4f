/** Draws a display in the site's page, for the prompt and for the inspector. */

import english from "../../../pagehand_server/strings/en.json";
import { chunk } from "../../protocol/chunk.js";

/**
 * Rejects if displays.js cannot be fetched, or the JSON is no display.
 * @param {import("./calls.js").Page} page
 * @param {string} json
 * @param {object} place
 * @param {Node} place.root The shadow root that the display will go into, which gets its styles.
 * @param {AbortSignal} place.signal Aborted once the display has gone.
 * @param {string} [place.lang] One of the chat's languages.
 */
export async function drawDisplay(page, json, { root, signal, lang = "en" }) {
  const { base } = page.core;
  /** @type {[typeof import("../../frame/displays/main.js"), object | undefined]} */
  const [{ draw, sheet }, translation] = await Promise.all([
    chunk("displays.js", base),
    lang === "en" ? undefined : fetchStrings(`${base}strings/${lang}.json`),
  ]);
  if (root instanceof ShadowRoot && !root.adoptedStyleSheets.includes(sheet)) {
    root.adoptedStyleSheets.push(sheet);
  }
  return draw(json, {
    strings: { ...english, ...translation },
    pageUrl: location.href,
    imageOrigins: page.imageOrigins ?? [],
    signal,
  });
}

/**
 * A display with English buttons is better than none, so a failure gives nothing.
 * @param {string} url
 */
const fetchStrings = (url) =>
  fetch(url)
    .then((response) => response.json())
    .catch(() => undefined);
