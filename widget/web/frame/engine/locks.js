/** The frame's share in letting one tab at a time carry a conversation. `page/tab.js` has the lock. */

import { parseExact } from "../../protocol/json.js";

/** @typedef {import("../../protocol/types.js").Snapshot} Snapshot */

export class Lock {
  #id = "";
  /** @type {BroadcastChannel | undefined} */
  #channel;
  #page;
  #onNews;

  /**
   * @param {import("./page.js").Page} page
   * @param {(snapshot: Snapshot) => void} onNews Gets what another tab has learnt.
   */
  constructor(page, onNews) {
    this.#page = page;
    this.#onNews = onNews;
  }

  /** @param {string} id The conversation's. */
  join(id) {
    if (id === this.#id) return;
    this.leave();
    this.#id = id;
    try {
      this.#channel = new BroadcastChannel(`pagehand:${id}`);
      this.#channel.onmessage = ({ data }) => this.#onNews(parseExact(data));
    } catch {
      // Storage is blocked. A card that another tab has answered then stays until it is pressed.
    }
  }

  /** @param {Snapshot} snapshot */
  share(snapshot) {
    this.#channel?.postMessage(JSON.stringify(snapshot));
  }

  /** From now on the page is not settled until it has the lock, or has given up on it. */
  request() {
    this.#page.tell("lock", { id: this.#id });
  }

  release() {
    if (this.#id) this.#page.tell("unlock", { id: this.#id });
  }

  leave() {
    this.release();
    this.#channel?.close();
    this.#channel = undefined;
    this.#id = "";
  }
}
