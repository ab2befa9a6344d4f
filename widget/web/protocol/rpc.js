/** JSON-RPC 2.0 strings over a MessagePort, with MCP's cancellation and progress. */

import { parseExact } from "./json.js";

/**
 * @typedef {object} Context What a handler gets beside the request's parameters.
 * @property {AbortSignal} signal Aborted when the other end cancels the request.
 * @property {(text: string) => void} onProgress Reports progress, if the other end asked for it.
 * @typedef {(params: any, context: Context) => unknown} Handler
 * @typedef {object} Waiting A request that was sent and has no answer yet.
 * @property {(result: any) => void} resolve
 * @property {(error: unknown) => void} reject
 * @property {Options} options
 * @typedef {{signal?: AbortSignal, onProgress?: (text: string) => void, show?: (json: string) =>
 *   void}} Options `show` receives each display that the request's tool shows.
 */

/** One end of a port. A peer both sends requests and answers them. */
export class Peer {
  #port;
  #handlers;
  #lastId = 0;
  /**
   * The requests that this end has sent and still awaits, by id.
   * @type {Map<unknown, Waiting>}
   */
  #waiting = new Map();
  /**
   * The other end's requests that this end is still handling, by id.
   * @type {Map<unknown, AbortController>}
   */
  #serving = new Map();

  /**
   * @param {MessagePort} port
   * @param {Record<string, Handler>} [handlers]
   */
  constructor(port, handlers = {}) {
    this.#port = port;
    this.#handlers = new Map(Object.entries(handlers));
    this.#handlers.set("notifications/cancelled", (p) => this.#serving.get(p.requestId)?.abort());
    this.#handlers.set("notifications/progress", (p) =>
      this.optionsOf(p.progressToken)?.onProgress?.(String(p.message ?? "")),
    );
    port.onmessage = (event) => this.#receive(event);
  }

  /**
   * Sends a message that gets no answer.
   * @param {string} method
   * @param {object} [params]
   */
  notify(method, params) {
    this.#post({ method, params });
  }

  /**
   * Sends a request and resolves to its result. Aborting the signal cancels it at both ends.
   * @param {string} method
   * @param {Record<string, any>} [params]
   * @param {Options} [options]
   * @returns {Promise<any>}
   */
  async request(method, params = {}, options = {}) {
    const { signal, onProgress } = options;
    signal?.throwIfAborted();
    const id = ++this.#lastId;
    const cancel = () => {
      this.notify("notifications/cancelled", { requestId: id });
      this.#waiting.get(id)?.reject(signal?.reason);
    };
    if (onProgress) params = { ...params, _meta: { ...params._meta, progressToken: id } };
    signal?.addEventListener("abort", cancel);
    try {
      return await new Promise((resolve, reject) => {
        this.#waiting.set(id, { resolve, reject, options });
        this.#post({ id, method, params });
      });
    } finally {
      this.#waiting.delete(id);
      signal?.removeEventListener("abort", cancel);
    }
  }

  /**
   * Returns the options with which a request was sent, for as long as it has no answer.
   * @param {unknown} id
   */
  optionsOf(id) {
    return this.#waiting.get(id)?.options;
  }

  /** Closes the port. Messages that have not arrived yet are dropped. */
  close() {
    this.#port.onmessage = null;
    this.#port.close();
  }

  /** @param {MessageEvent} event */
  async #receive({ data }) {
    let message;
    try {
      message = parseExact(data);
    } catch {
      return this.#post({
        id: null,
        error: { code: -32700, message: "Expected a string of JSON" },
      });
    }
    const { id, method, params, result, error } = message ?? {};
    if (method === undefined) {
      const waiting = this.#waiting.get(id);
      return error ? waiting?.reject(new Error(error.message)) : waiting?.resolve(result);
    }
    const handler = this.#handlers.get(method);
    const controller = new AbortController();
    const progressToken = params?._meta?.progressToken;
    let progress = 0;
    /** @param {string} message */
    const onProgress = (message) =>
      progressToken &&
      this.notify("notifications/progress", { progressToken, progress: ++progress, message });
    const context = { signal: controller.signal, onProgress };
    if (id === undefined) return handler?.(params ?? {}, context);
    if (!handler)
      return this.#post({ id, error: { code: -32601, message: `No method ${method}` } });
    this.#serving.set(id, controller);
    let reply;
    try {
      reply = { result: (await handler(params ?? {}, context)) ?? {} };
    } catch (failure) {
      reply = { error: { code: -32603, message: String(failure) } };
    }
    this.#serving.delete(id);
    if (!controller.signal.aborted) this.#post({ id, ...reply });
  }

  /** @param {object} message */
  #post(message) {
    this.#port.postMessage(JSON.stringify({ jsonrpc: "2.0", ...message }));
  }
}
