/**
 * The page's handle on one sandbox. A sandbox is a hidden document with an opaque origin, which
 * runs the worker `inside/gate.js`, which in turn runs `inside/runner.js`.
 */

import { get } from "./runtime.js";

/**
 * @typedef {{type: "done", output: string, error: string}} Done
 * @typedef {{type: "call", id: string, name: string, json: string} | {type: "show", json: string}}
 *   Request
 * @typedef {Done | Request | {type: "ended", why: string}} News
 */

/** One sandbox, which takes one job at a time. */
export class Sandbox {
  /**
   * The names of the packages, and the ids of the attached files, that the sandbox has been given.
   * @type {Set<string>}
   */
  has = new Set();
  #life = new AbortController();
  /** Aborted once the sandbox has ended, with an Error that says why. */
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
   * Adds the sandbox to the page. Rejects unless the browser really isolates it.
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
      // The target must be "*", because an opaque origin cannot be named.
      frame.contentWindow?.postMessage({ gate, runner }, "*", [this.#channel.port2]);
    };
    // Put the frame outside <body>, which routers such as Turbo replace.
    document.documentElement.append(frame);
    for (const above of [document, document.documentElement])
      this.#swaps.observe(above, { childList: true });
    await this.prepare({ type: "check" });
  }

  /**
   * Runs one of Pagehand's own jobs, such as installing packages. Rejects if the job fails.
   * @param {{type: string} & Record<string, unknown>} job
   * @param {Transferable[]} [transfer]
   */
  async prepare(job, transfer) {
    const { error } = await this.#job(job, () => {}, transfer);
    if (error) throw new Error(error);
  }

  /**
   * Runs the model's code. Rejects if the sandbox ends first.
   * @type {(code: string, onRequest: (request: Request) => void) => Promise<Done>}
   */
  run(code, onRequest) {
    return this.#job({ type: "run", code }, onRequest);
  }

  /**
   * Gives the code the result of a tool that it called.
   * @type {(id: string, ending: import("../../page/host/result.js").Ending) => void}
   */
  answer(id, { state, result }) {
    this.#channel.port1.postMessage({
      type: "answer",
      id,
      succeeded: state === "succeeded",
      result,
    });
  }

  /**
   * Removes the sandbox, which stops its workers.
   * @param {string} why
   */
  end(why) {
    this.#swaps.disconnect();
    this.#frame.remove();
    this.#channel.port1.close();
    this.#listener = undefined;
    this.#life.abort(new Error(why));
  }

  /**
   * @type {(job: object, onRequest: (request: Request) => void, transfer?: Transferable[]) =>
   *   Promise<Done>}
   */
  #job(job, onRequest, transfer = []) {
    const done = new Promise((resolve) => {
      this.#listener = (news) => (news.type === "done" ? resolve(news) : onRequest(news));
      this.#channel.port1.postMessage(job, transfer);
    });
    return unless(this.ended, done);
  }
}

/**
 * Waits for `work`, but rejects with the signal's reason if the signal is aborted first.
 * @type {<T>(signal: AbortSignal, work: Promise<T>) => Promise<T>}
 */
export function unless(signal, work) {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}
