/**
 * Shows the displays of a call made from the inspector, below its form. The chat's own calls show
 * theirs in the chat.
 */

import strings from "../../../pagehand_server/strings/en.json";
import { element } from "../../frame/view/dom.js";
import { drawDisplay } from "../direct/display.js";
import { note } from "./parts.js";

/**
 * Returns the place for one tool's displays, and the function that starts filling it.
 * @param {import("../direct/calls.js").Page} page
 */
export function createDisplays(page) {
  const { core } = page;
  const place = element("div", { className: "shown" });
  let latest = new AbortController();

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
          await drawDisplay(page, json, { root: place.getRootNode(), signal }).catch((error) =>
            note(`${strings.display_failed} ${error}`),
          ),
        );
      };
    },
  };
}
