/** A display's place in the log. The page holds the display's content, and displays.js draws it. */

import { chunk } from "../../protocol/chunk.js";
import { element } from "./dom.js";
import { strings } from "./strings.js";

/** @typedef {(json: string, signal: AbortSignal) => Promise<HTMLElement>} DrawDisplay */

/**
 * Returns the function that draws a display's JSON in this frame. Its signal must be aborted once
 * the display has left the log.
 * @param {import("../engine/page.js").Page} page
 * @param {import("../../protocol/types.js").Site} site
 * @param {string} pageUrl
 * @returns {DrawDisplay}
 */
export function displayDrawer(page, { imageOrigins }, pageUrl) {
  /** @param {boolean} enlarged */
  const onEnlarge = (enlarged) => page.tell("enlarge", { enlarged });
  return async (json, signal) => {
    /** @type {typeof import("../displays/main.js")} */
    const { draw, sheet } = await chunk("displays.js", location.href);
    if (!document.adoptedStyleSheets.includes(sheet)) document.adoptedStyleSheets.push(sheet);
    return draw(json, { strings, pageUrl, imageOrigins, signal, onEnlarge });
  };
}

/**
 * Returns an element that fills itself with the display, or with a notice if that fails.
 * @param {import("../engine/conversation.js").Conversation} conversation
 * @param {{callId: string, index: number}} which
 * @param {DrawDisplay} drawDisplay
 * @param {AbortSignal} signal Aborted once the element has left the log.
 */
export function shown(conversation, which, drawDisplay, signal) {
  const { page } = conversation;
  const slot = element("div", {});

  async function load() {
    const json = await page.display(which);
    if (!json) return element("p", { className: "activity" }, strings.display_gone);
    return drawDisplay(json, signal);
  }

  async function fill() {
    try {
      slot.replaceChildren(await load());
    } catch (error) {
      if (signal.aborted) return;
      page.tell("warn", { text: `a display could not be drawn. ${error}` });
      slot.replaceChildren(
        element(
          "p",
          { className: "activity" },
          `${strings.display_failed} `,
          element("button", { onclick: fill }, strings.retry),
        ),
      );
    }
    conversation.changed();
  }

  fill();
  return slot;
}
