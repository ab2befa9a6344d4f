/**
 * Fetches the modules that few pages import. They are left out of the start, and come later in
 * archives called parts. `_host/parts.py` is the Python half.
 */

import { fetchNow } from "./blocking.js";

const FETCH_MS = 60000;

/**
 * Lets Python import from the parts. The SDK must be on its path.
 * @param {import("pyodide").PyodideAPI} pyodide
 * @param {{modules: string[]}[]} parts
 * @param {(index: number) => Uint8Array} take Returns a part's bytes. It is called once for each
 *   part, when an import needs that part.
 */
export function findParts(pyodide, parts, take) {
  /** @type {(index: number, path: string) => void} */
  const write = (index, path) => pyodide.FS.writeFile(path, take(index), { canOwn: true });
  pyodide
    .pyimport("pagehand._host.parts")
    .install(JSON.stringify(parts.map(({ modules }) => modules)), write);
}

/** Downloads the parts, and holds their bytes. */
export class Parts {
  /**
   * The parts that have been downloaded, by index.
   * @type {Uint8Array[]}
   */
  #here = [];
  /**
   * The downloads that have been started, by index.
   * @type {(Promise<void> | undefined)[]}
   */
  #coming = [];
  #urls;
  #common;

  /**
   * @param {string[]} urls
   * @param {number} [common] How many parts, from the first, any page may need.
   */
  constructor(urls, common = urls.length) {
    this.#urls = urls;
    this.#common = common;
  }

  /**
   * Fetches the parts before `end`, from `start` on. This never rejects: an import that needs a
   * missing part fetches it again, and reports the error then.
   */
  async fetch(end = this.#common, start = 0) {
    /** @type {(url: string, index: number) => Promise<void>} */
    const download = async (url, index) => {
      const response = await fetch(url, { priority: "low", signal: AbortSignal.timeout(FETCH_MS) });
      const data = new Uint8Array(await response.arrayBuffer());
      if (response.ok) this.#here[index] ??= data;
    };
    /** @type {(url: string, index: number) => unknown} */
    const once = (url, index) =>
      index < start ||
      this.#here[index] ||
      (this.#coming[index] ??= download(url, index).catch(() => void delete this.#coming[index]));
    await Promise.all(this.#urls.slice(0, end).map(once));
  }

  /**
   * Fetches the parts that the start must wait for. That is none, unless the page's
   * Permissions-Policy forbids the synchronous request in `take`; then it is all of them.
   */
  needed() {
    const policy = /** @type {any} */ (globalThis).document?.featurePolicy;
    return this.fetch(policy?.allowsFeature("sync-xhr") === false ? Infinity : 0);
  }

  /**
   * Returns a part's bytes. Python's `import` cannot await, so a part that has not arrived is
   * fetched synchronously, which blocks the page.
   * @param {number} index
   */
  take(index) {
    return (this.#here[index] ??= fetchNow(this.#urls[index]));
  }
}
