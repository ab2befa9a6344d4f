/** Tells the page's `on("message")` and `on("call")` listeners what is new, once each, and keeps `getMessages` up to date. */

import { parseExact } from "../../protocol/json.js";
import { isOpen } from "../../protocol/types.js";

export class Events {
  /** @type {Set<string>} */
  #told = new Set();
  /** @type {Map<string, unknown>} */
  #results = new Map();
  #page;

  /** @param {import("./page.js").Page} page */
  constructor(page) {
    this.#page = page;
    this.forget();
  }

  /** The conversation is gone, or another has taken its place. */
  forget() {
    this.#page.tell("messages", { add: [] });
  }

  /** @param {import("../../protocol/types.js").CallView} call */
  started({ id, name, arguments: args }) {
    this.#emit("call", { id, name, arguments: args, state: "running" });
  }

  /**
   * @param {string} id
   * @param {import("../../protocol/types.js").Result} result
   */
  returned(id, { result }) {
    this.#results.set(id, parseExact(result));
  }

  /**
   * @param {import("../../protocol/types.js").Snapshot} snapshot
   * @param {boolean} quietly For history that a page load brings back.
   */
  seen({ messages, since }, quietly) {
    // First, so that a listener finds its message there.
    this.#page.tell("messages", {
      since,
      add: messages.flatMap(({ id, role, text }) => (text ? { id, role, text } : [])),
    });
    /** @param {string} id */
    const isNew = (id) => !this.#told.has(id) && this.#told.add(id) && !quietly;
    for (const { id, role, text, calls = [] } of messages) {
      if (isNew(id) && text) this.#emit("message", { id, role, text });
      for (const call of calls) {
        if (isOpen(call) || !isNew(call.id)) continue;
        const { name, state, durationMs, error } = call;
        const result = this.#results.get(call.id) ?? (error ? { error } : null);
        this.#results.delete(call.id);
        this.#emit("call", {
          id: call.id,
          name,
          arguments: call.arguments,
          state,
          result,
          durationMs,
        });
      }
    }
  }

  /** @type {(code: string, message: string) => void} */
  failed(code, message) {
    this.#page.tell("warn", { text: message });
    this.#emit("error", { code, message });
  }

  /**
   * @param {string} event
   * @param {object} payload
   */
  #emit(event, payload) {
    this.#page.tell("event", { event, payload });
  }
}
