/**
 * One sandbox, from the page's side: a hidden document with an opaque origin, in it `inside/gate.js`,
 * and behind that `inside/runner.js`. It takes one job at a time.
 */

import { get } from "./runtime.js";

/**
 * @typedef {{type: "done", output: string, error: string}} Done
 * @typedef {{type: "call", id: string, name: string, json: string} | {type: "show", json: string}} Request
 * @typedef {Done | Request | {type: "ended", why: string}} News
 */

export class Sandbox {
  /** @type {Set<string>} The packages and the attached files that it has been given. */
  has = new Set();
  #life = new AbortController();
  /** Aborted, with an Error that says why, once it has gone. */
  ended = this.#life.signal;
  #frame = document.createElement("iframe");
  #swaps = new MutationObserver(
    () => this.#frame.isConnected || this.end("the page removed its frame"),
  );
  #channel = new MessageChannel();
  /** @type {((news: Done | Request) => void) | undefined} */
  #listener;

  constructor() {
    this.#channel.port1.onmessage = (/** @type {MessageEvent<News>} */ { data }) =>
      data.type === "ended" ? this.end(data.why) : this.#listener?.(data);
  }

  /**
   * Rejects unless the browser gives the isolation.
   * @param {string} base
   * @param {string} key
   */
  async open(base, key) {
    const sources = ["gate", "runner"].map(async (name) =>
      (await get(`${base}sandbox/${name}.js`)).text(),
    );
    const [gate, runner] = await Promise.all(sources);
    this.ended.throwIfAborted();
    const frame = this.#frame;
    frame.sandbox.add("allow-scripts");
    frame.style.setProperty("display", "none", "important");
    frame.src = `${base}sandbox.html?key=${encodeURIComponent(key)}`;
    frame.onload = () => {
      frame.onload = () => this.end("the page moved its frame");
      // An opaque origin has no name to address.
      frame.contentWindow?.postMessage({ gate, runner }, "*", [this.#channel.port2]);
    };
    // Outside <body>, which Turbo swaps.
    document.documentElement.append(frame);
    for (const above of [document, document.documentElement])
      this.#swaps.observe(above, { childList: true });
    await this.prepare({ type: "check" });
  }

  /**
   * A job of Pagehand's own. Rejects if it fails.
   * @param {{type: string} & Record<string, unknown>} job
   * @param {Transferable[]} [transfer]
   */
  async prepare(job, transfer) {
    const { error } = await this.#job(job, () => {}, transfer);
    if (error) throw new Error(error);
  }

  /** @type {(code: string, onRequest: (request: Request) => void) => Promise<Done>} Rejects if the sandbox ends. */
  run(code, onRequest) {
    return this.#job({ type: "run", code }, onRequest);
  }

  /** @type {(id: string, ending: import("../../page/host/result.js").Ending) => void} */
  answer(id, { state, result }) {
    this.#channel.port1.postMessage({
      type: "answer",
      id,
      succeeded: state === "succeeded",
      result,
    });
  }

  /** @param {string} why */
  end(why) {
    this.#swaps.disconnect();
    this.#frame.remove();
    this.#channel.port1.close();
    this.#listener = undefined;
    this.#life.abort(new Error(why));
  }

  /** @type {(job: object, onRequest: (request: Request) => void, transfer?: Transferable[]) => Promise<Done>} */
  #job(job, onRequest, transfer = []) {
    const done = new Promise((resolve) => {
      this.#listener = (news) => (news.type === "done" ? resolve(news) : onRequest(news));
      this.#channel.port1.postMessage(job, transfer);
    });
    return unless(this.ended, done);
  }
}

/** @type {<T>(signal: AbortSignal, work: Promise<T>) => Promise<T>} Rejects with the signal's reason, if that comes first. */
export function unless(signal, work) {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}
