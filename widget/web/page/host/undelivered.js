/**
 * Keeps the results of the chat's calls in the session until the server has them. If this page
 * unloads first, the next page delivers them.
 */

import { isHidden } from "../conversation.js";

/**
 * @typedef {import("../../protocol/types.js").Result} Result
 * @typedef {import("../../protocol/types.js").Kept} Kept
 */

// At most this many results of reads are held in memory.
const MAX_READS = 16;

/** The undelivered results of one session. */
export class Undelivered {
  /**
   * The results of reads, by call id. To keep reads quick, these are written to storage only when
   * the page unloads.
   * @type {Map<string, Kept>}
   */
  #reads = new Map();
  /**
   * The tokens of conversations that have ended. A handler may finish after its conversation, and
   * its result is then dropped.
   * @type {Set<string>}
   */
  #forgotten = new Set();
  #session;

  /** @param {import("../../loader/session.js").Session} session */
  constructor(session) {
    this.#session = session;
    const storeReads = () => {
      if (this.#reads.size) this.#store([...this.#stored(), ...this.#reads]);
      this.#reads.clear();
    };
    addEventListener("pagehide", storeReads, { signal: session.signal });
  }

  /**
   * The tokens of the conversations that have stored results. There may be several, since the
   * visitor can switch conversations while a write runs.
   */
  tokens() {
    if (isHidden(this.#session)) return [];
    return [...new Set(this.#stored().flatMap(([, { token }]) => token ?? []))];
  }

  /**
   * Returns one conversation's results. A result that was stored without a token belongs to the
   * tab's current conversation.
   * @param {string} token
   * @returns {Record<string, Result>} The results, by call id.
   */
  of(token) {
    const own = this.#session.read().token;
    const results = [...this.#stored(), ...this.#reads]
      .filter(([, kept]) => (kept.token ?? own) === token)
      .map(([id, kept]) => [id, { ...kept, token: undefined }]);
    return Object.fromEntries(results);
  }

  /**
   * Keeps a call's result. A write's result goes to storage at once.
   * @type {(token: string, id: string, result: Result, readOnly?: boolean) => void}
   */
  add(token, id, result, readOnly) {
    if (this.#forgotten.has(token)) return;
    const kept = { ...result, token };
    if (!readOnly) this.#store([...this.#stored(), [id, kept]]);
    // A read could simply run again on the next page. But a read that ends by navigating would then
    // repeat for ever, so its result is kept too.
    else if (result.state === "succeeded") this.#reads.set(id, kept);
    if (this.#reads.size > MAX_READS) this.#reads.delete([...this.#reads.keys()][0]);
  }

  /**
   * Drops a result that the server now has.
   * @param {string} id
   */
  remove(id) {
    if (!this.#reads.delete(id)) this.#store(this.#stored().filter(([other]) => other !== id));
  }

  /**
   * Drops a conversation's results, including any that arrive later.
   * @param {string} token
   */
  forget(token) {
    this.#forgotten.add(token);
    for (const id in this.of(token)) this.remove(id);
  }

  #stored() {
    return Object.entries(this.#session.read().kept ?? {});
  }

  /** @param {[id: string, kept: Kept][]} results */
  #store(results) {
    this.#session.write({ kept: Object.fromEntries(results) });
  }
}
