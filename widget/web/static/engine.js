/** The frame's handle on the worker of a static export. */

import { find } from "../frame/view/dom.js";

/**
 * @typedef {import("./types.js").ApiRequest} ApiRequest
 * @typedef {import("./types.js").ApiAnswer} ApiAnswer
 */

/** Starts the worker, shows the progress of its download, and passes requests to it. */
export class Engine {
  ready = false;
  /** @type {Worker | undefined} */
  #worker;
  /** @type {Map<number, {request: ApiRequest, resolve: (answer: ApiAnswer) => void}>} */
  #waiting = new Map();
  #count = 0;
  #folder;
  #setup;

  /**
   * @param {URL} folder
   * @param {string} key
   * @param {import("./types.js").Settings} settings
   */
  constructor(folder, key, settings) {
    this.#folder = folder;
    this.#setup = { key, settings };
    find("#download button").onclick = () => {
      this.start();
      find("textarea").focus();
    };
  }

  /**
   * Starts the worker unless it is running. After a failure this makes a new worker, because the
   * old one would remember its failed imports.
   */
  start() {
    if (this.#worker) return;
    this.#show("loading");
    const worker = new Worker(new URL("static/worker.js", this.#folder), { type: "module" });
    this.#worker = worker;
    worker.onerror = ({ message }) => this.#fail(message ?? "static/worker.js did not load.");
    worker.onmessage = ({ data }) => {
      if ("failure" in data) this.#fail(data.failure);
      else if ("loaded" in data) this.#progress(data);
      else if ("ready" in data) this.#started();
      else this.#resolveRequest(data.id, data.answer);
    };
    worker.postMessage(this.#setup);
  }

  /**
   * Sends the worker a request. The request waits here until the worker is ready, so that one which
   * is aborted meanwhile is never carried out.
   * @param {ApiRequest} request
   * @param {AbortSignal | null} [signal]
   * @returns {Promise<ApiAnswer>}
   */
  ask(request, signal) {
    signal?.throwIfAborted();
    this.start();
    const id = this.#count++;
    return new Promise((resolve, reject) => {
      this.#waiting.set(id, { request, resolve });
      signal?.addEventListener("abort", () => this.#waiting.delete(id) && reject(signal.reason));
      if (this.ready) this.#worker?.postMessage({ id, request });
    });
  }

  #started() {
    this.ready = true;
    this.#show("");
    for (const [id, { request }] of this.#waiting) this.#worker?.postMessage({ id, request });
  }

  /**
   * @param {number} id
   * @param {ApiAnswer} answer
   */
  #resolveRequest(id, answer) {
    this.#waiting.get(id)?.resolve(answer);
    this.#waiting.delete(id);
  }

  /** @param {string} cause */
  #fail(cause) {
    const error = `The assistant could not be loaded. ${cause}`;
    this.#worker?.terminate();
    this.#worker = undefined;
    this.ready = false;
    if (!this.#waiting.size) {
      console.error("Pagehand: %s", error);
      return this.#show("failed");
    }
    // The frame has its own notice and Retry for a request that fails.
    this.#show("");
    const body = JSON.stringify({ code: "offline", error });
    for (const id of this.#waiting.keys())
      this.#resolveRequest(id, { status: 500, type: "application/json", body });
  }

  /** @param {{loaded: number, total: number}} bytes */
  #progress({ loaded, total }) {
    // Once everything is downloaded, Python still has to start. That takes an unknown time, so show
    // no percentage.
    if (loaded >= total) return this.#show(this.ready ? "" : "loading");
    find("#download progress").setAttribute("value", String(loaded / total));
    find("#download span").textContent = `${Math.floor((100 * loaded) / total)}%`;
  }

  /** @param {"loading" | "failed" | ""} state */
  #show(state) {
    find("#download").className = state;
    find("#download").hidden = !state;
    find("#download progress").removeAttribute("value");
    find("#download span").textContent = "";
  }
}
