/** JSON-RPC 2.0 strings over a MessagePort, with MCP's cancellation and progress. */

import { parseExact } from "./json.js";

/**
 * @typedef {object} Context
 * @property {AbortSignal} signal Aborted when the other end cancels the request.
 * @property {(text: string) => void} onProgress Tells the other end, if it has asked to know.
 * @typedef {(params: any, context: Context) => unknown} Handler
 * @typedef {object} Waiting
 * @property {(result: any) => void} resolve
 * @property {(error: unknown) => void} reject
 * @property {Options} options
 * @typedef {{signal?: AbortSignal, onProgress?: (text: string) => void, show?: (json: string) => void}} Options
 */

export class Peer {
  #port;
  #handlers;
  #lastId = 0;
  /** @type {Map<unknown, Waiting>} */
  #waiting = new Map();
  /** @type {Map<unknown, AbortController>} */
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
   * @param {string} method
   * @param {object} [params]
   */
  notify(method, params) {
    this.#post({ method, params });
  }

  /**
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

  /** @param {unknown} id A request that has no answer yet. */
  optionsOf(id) {
    return this.#waiting.get(id)?.options;
  }

  /** Whatever is still on its way here is dropped. */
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
