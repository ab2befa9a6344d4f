/**
 * Results of the chat's calls, kept in the session until the server has them. The next page
 * delivers what this one cannot.
 */

/**
 * @typedef {import("../../protocol/types.js").Result} Result
 * @typedef {import("../../protocol/types.js").Kept} Kept
 */

const READS = 16;

export class Undelivered {
  /** @type {Map<string, Kept>} These reach storage only as the page goes, to keep a read quick. */
  #reads = new Map();
  /** @type {Set<string>} The tokens of conversations that have gone. A handler may outlive one. */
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

  /** The conversations that have any. The visitor may have left one while its write was running. */
  tokens() {
    if (this.#session.isHidden) return [];
    return [...new Set(this.#stored().flatMap(([, { token }]) => token ?? []))];
  }

  /**
   * @param {string} token
   * @returns {Record<string, Result>} By call. One that names no conversation is the tab's own.
   */
  of(token) {
    const own = this.#session.read().token;
    const results = [...this.#stored(), ...this.#reads]
      .filter(([, kept]) => (kept.token ?? own) === token)
      .map(([id, kept]) => [id, { ...kept, token: undefined }]);
    return Object.fromEntries(results);
  }

  /** @type {(token: string, id: string, result: Result, readOnly?: boolean) => void} */
  add(token, id, result, readOnly) {
    if (this.#forgotten.has(token)) return;
    const kept = { ...result, token };
    if (!readOnly) this.#store([...this.#stored(), [id, kept]]);
    // A read could run again, but one that ends by leaving the page would then do so for ever.
    else if (result.state === "succeeded") this.#reads.set(id, kept);
    if (this.#reads.size > READS) this.#reads.delete([...this.#reads.keys()][0]);
  }

  /** @param {string} id */
  remove(id) {
    if (!this.#reads.delete(id)) this.#store(this.#stored().filter(([other]) => other !== id));
  }

  /** @param {string} token */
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
