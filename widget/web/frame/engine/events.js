/**
 * Tells the page's `on("message")` and `on("call")` listeners what is new, once each, and keeps
 * `getMessages` up to date. The page hears only of the conversation on show.
 */

import { parseExact } from "../../protocol/json.js";
import { isOpen } from "../../protocol/types.js";

export class Events {
  /** @type {Set<string>} The messages and the ended calls that are no longer news. */
  #told = new Set();
  /** @type {Map<string, unknown>} By call. A snapshot does not hold results. */
  #results = new Map();
  #page;
  #state;

  /**
   * @param {import("./page.js").Page} page
   * @param {import("./state.js").State} state
   */
  constructor(page, state) {
    this.#page = page;
    this.#state = state;
  }

  /** The conversation has taken another's place, with all that it holds so far. */
  begin() {
    this.seen({ ...this.#state.snapshot, since: undefined }, true);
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
    const add = messages.flatMap(({ id, role, text }) => (text ? { id, role, text } : []));
    this.#tell("messages", { since, add });
    /** @param {string} id */
    const isNew = (id) => !this.#told.has(id) && this.#told.add(id) && !quietly;
    for (const { id, role, text, calls = [] } of messages) {
      if (isNew(id) && text) this.#emit("message", { id, role, text });
      for (const call of calls) if (!isOpen(call) && isNew(call.id)) this.#ended(call);
    }
  }

  /** @type {(code: string, message: string) => void} */
  failed(code, message) {
    this.#tell("warn", { text: message });
    this.#emit("error", { code, message });
  }

  /** @param {import("../../protocol/types.js").CallView} call */
  #ended({ id, name, arguments: args, state, durationMs, error }) {
    const result = this.#results.get(id) ?? (error ? { error } : null);
    this.#results.delete(id);
    this.#emit("call", { id, name, arguments: args, state, result, durationMs });
  }

  /** @type {(event: string, payload: object) => void} */
  #emit(event, payload) {
    this.#tell("event", { event, payload });
  }

  /** @type {(what: string, params: object) => void} */
  #tell(what, params) {
    if (this.#state.isShown) this.#page.tell(what, params);
  }
}
