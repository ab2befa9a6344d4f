/** The History button, which only a signed-in user has. `history.js` draws the list. */

import { userOf } from "../../protocol/identity.js";
import { chunk } from "../../protocol/chunk.js";
import { cardOnShow } from "../engine/state.js";
import { find } from "./dom.js";
import { strings } from "./strings.js";

/** Opens and closes the list of conversations. */
export class HistoryButton {
  #button = find("#history");
  /**
   * Set while the list shows. Aborting it removes the list.
   * @type {AbortController | undefined}
   */
  #showing;
  #user = "";
  /**
   * The id of the last draft or card that the button has seen.
   * @type {string | undefined}
   */
  #news;

  /** @param {Omit<import("./history.js").Frame, "strings" | "close">} frame */
  constructor(frame) {
    const close = () => {
      this.close();
      find("textarea").focus();
    };
    this.#button.onclick = async () => {
      if (this.#showing) return close();
      const { signal } = (this.#showing = new AbortController());
      this.#button.ariaExpanded = "true";
      try {
        const { showHistory } = await chunk("history.js", location.href);
        if (!signal.aborted) showHistory({ ...frame, strings, close }, signal);
      } catch {
        this.close();
      }
    };
  }

  /** @param {import("../engine/state.js").State} state */
  draw(state) {
    const user = userOf(state.visitor.identity);
    const news = state.drafts.at(-1)?.id ?? cardOnShow(state)?.id;
    // Close the list if the user has changed, or if it would hide a new message or approval card.
    if (user !== this.#user || (news && news !== this.#news)) this.close();
    [this.#user, this.#news] = [user, news];
    this.#button.hidden = !user;
  }

  close() {
    this.#showing?.abort();
    this.#showing = undefined;
    this.#button.ariaExpanded = "false";
  }
}
