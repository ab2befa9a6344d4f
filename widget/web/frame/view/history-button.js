/** The button History, which only a signed-in user has. The list itself is `history.js`. */

import { userOf } from "../../protocol/identity.js";
import { chunk } from "../../protocol/chunk.js";
import { cardOnShow } from "../engine/state.js";
import { find } from "./dom.js";
import { strings } from "./strings.js";

export class HistoryButton {
  #button = find("#history");
  /** @type {AbortController | undefined} While the list shows. */
  #showing;
  #user = "";
  /** @type {string | undefined} */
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
    // The page has sent a message, or a card has come: the list would hide either.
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
