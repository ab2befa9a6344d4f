/** Results of the chat's calls, until the server has them. The next page delivers what this one cannot. */

/** @typedef {import("../../protocol/types.js").Result} Result */

const READS = 16;

export class Undelivered {
  /** @type {Map<string, Result>} These reach storage only as the page goes, to keep a read quick. */
  #reads = new Map();
  #saved;

  /** @param {import("../../loader/core.js").Core["saved"]} saved */
  constructor(saved) {
    this.#saved = saved;
    addEventListener("pagehide", () => {
      if (this.#reads.size) saved.write({ kept: this.all() });
      this.#reads.clear();
    });
  }

  all() {
    return { ...this.#saved.read().kept, ...Object.fromEntries(this.#reads) };
  }

  /**
   * @param {string} id
   * @param {Result} result
   * @param {boolean} [readOnly]
   */
  add(id, result, readOnly) {
    if (!readOnly) this.#saved.write({ kept: { ...this.#saved.read().kept, [id]: result } });
    // A read could run again, but one that ends by leaving the page would then do so for ever.
    else if (result.state === "succeeded") this.#reads.set(id, result);
    if (this.#reads.size > READS) this.#reads.delete([...this.#reads.keys()][0]);
  }

  /** @param {string} id */
  remove(id) {
    if (this.#reads.delete(id)) return;
    const kept = { ...this.#saved.read().kept };
    if (id in kept && delete kept[id]) this.#saved.write({ kept });
  }

  clear() {
    this.#reads.clear();
    this.#saved.write({ kept: {} });
  }
}
