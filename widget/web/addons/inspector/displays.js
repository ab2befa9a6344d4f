/**
 * Shows the displays of a call made from the inspector, below its form. The chat's own calls show
 * theirs in the chat.
 */

import strings from "../../../pagehand_server/strings/en.json";
import { chunk } from "../../protocol/chunk.js";
import { element } from "../../frame/view/dom.js";
import { note } from "./parts.js";

/**
 * Returns the place for one tool's displays, and the function that starts filling it.
 * @param {import("../direct/calls.js").Page} page
 */
export function createDisplays(page) {
  const { core } = page;
  const place = element("div", { className: "shown" });
  let latest = new AbortController();

  /** @type {(json: string, signal: AbortSignal) => Promise<HTMLElement>} */
  async function load(json, signal) {
    /** @type {typeof import("../../frame/displays/main.js")} */
    const { draw, sheet } = await chunk("displays.js", core.base);
    const root = place.getRootNode();
    if (root instanceof ShadowRoot && !root.adoptedStyleSheets.includes(sheet))
      root.adoptedStyleSheets.push(sheet);
    return draw(json, {
      strings,
      pageUrl: location.href,
      imageOrigins: page.imageOrigins ?? [],
      signal,
    });
  }

  return {
    place,
    /**
     * Clears the previous call's displays, and returns the function that shows a new call's.
     * @returns {import("../../page/host/shown.js").OnDisplay}
     */
    begin() {
      latest.abort();
      latest = new AbortController();
      place.replaceChildren();
      const signal = AbortSignal.any([latest.signal, core.session.signal]);
      return async (json) => {
        const slot = place.appendChild(element("div", {}));
        slot.append(
          await load(json, signal).catch((error) => note(`${strings.display_failed} ${error}`)),
        );
      };
    },
  };
}
