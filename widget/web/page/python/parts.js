/** The modules that few pages import come after the start, in parts. `_host/parts.py` is the other half. */

const FETCH_MS = 60000;

/**
 * Lets Python import from the parts. The SDK must be on its path.
 * @param {import("pyodide").PyodideAPI} pyodide
 * @param {{modules: string[]}[]} parts
 * @param {(index: number) => Uint8Array} take Asked once for each, when an import needs it.
 */
export function findParts(pyodide, parts, take) {
  /** @type {(index: number, path: string) => void} */
  const write = (index, path) => pyodide.FS.writeFile(path, take(index), { canOwn: true });
  pyodide
    .pyimport("pagehand._host.parts")
    .install(JSON.stringify(parts.map(({ modules }) => modules)), write);
}

export class Parts {
  /** @type {Uint8Array[]} */
  #here = [];
  /** @type {(Promise<void> | undefined)[]} */
  #coming = [];
  #urls;

  /** @param {string[]} urls */
  constructor(urls) {
    this.#urls = urls;
  }

  /** Fetches the first so many. It never rejects: an import that lacks a part tries again, and reports. */
  async fetch(count = Infinity) {
    /** @type {(url: string, index: number) => Promise<void>} */
    const download = async (url, index) => {
      const response = await fetch(url, { priority: "low", signal: AbortSignal.timeout(FETCH_MS) });
      const data = new Uint8Array(await response.arrayBuffer());
      if (response.ok) this.#here[index] ??= data;
    };
    /** @type {(url: string, index: number) => unknown} */
    const once = (url, index) =>
      this.#here[index] ??
      (this.#coming[index] ??= download(url, index).catch(() => void delete this.#coming[index]));
    await Promise.all(this.#urls.slice(0, count).map(once));
  }

  /** Those that the start must wait for: all, where the page's Permissions-Policy would stop `take`. */
  needed() {
    const policy = /** @type {any} */ (globalThis).document?.featurePolicy;
    return this.fetch(policy?.allowsFeature("sync-xhr") === false ? Infinity : 0);
  }

  /** @param {number} index An `import` cannot wait, so the page must if the part is not here yet. */
  take(index) {
    if (this.#here[index]) return this.#here[index];
    const request = new XMLHttpRequest();
    request.open("GET", this.#urls[index], false);
    // A page can have such an answer only as text. In this encoding, each character's low byte is the file's.
    request.overrideMimeType("text/plain; charset=x-user-defined");
    request.send();
    if (request.status !== 200) throw new Error(`${this.#urls[index]} answered ${request.status}.`);
    const text = request.responseText;
    const data = new Uint8Array(text.length);
    for (let at = 0; at < text.length; at++) data[at] = text.charCodeAt(at);
    return (this.#here[index] = data);
  }
}
