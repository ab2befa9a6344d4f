/** What a call by hand shows, below its form. The chat's calls show theirs in the chat. */

import strings from "../../../pagehand_server/strings/en.json";
import { chunk } from "../../protocol/chunk.js";
import { element } from "../../frame/view/dom.js";
import { note } from "./parts.js";

/** @param {import("../direct/calls.js").Page} page */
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
    /** @returns {import("../../page/host/shown.js").OnDisplay} For a new call, whose displays replace the last one's. */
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
