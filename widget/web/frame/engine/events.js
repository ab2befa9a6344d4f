/**
 * Tells the page's `on("message")` and `on("call")` listeners what is new, once each, and keeps
 * `getMessages` up to date. The page hears only of the conversation on show.
 */

import { parseExact } from "../../protocol/json.js";
import { isOpen } from "../../protocol/types.js";

/** @typedef {import("../../types/pagehand.js").Events} Payloads */

/** Turns the changes in one conversation into events for the page. */
export class Events {
  /**
   * The ids of the messages and ended calls that need no further event.
   * @type {Set<string>}
   */
  #told = new Set();
  /**
   * The results, by call id. They are kept here because snapshots omit them.
   * @type {Map<string, unknown>}
   */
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

  /** Replaces the page's list of messages with this conversation's, without firing events. */
  begin() {
    this.seen({ ...this.#state.snapshot, since: undefined }, true);
  }

  /**
   * Announces that a call has started to run.
   * @param {import("../../protocol/types.js").CallView} call
   */
  started({ id, name, arguments: args }) {
    this.#emit("call", { id, name, arguments: args, state: "running" });
  }

  /**
   * Remembers a call's result for the event that will announce the call's end.
   * @param {string} id
   * @param {import("../../protocol/types.js").Result} result
   */
  returned(id, { result }) {
    this.#results.set(id, parseExact(result));
  }

  /**
   * Announces the messages and the ended calls that are new in a snapshot.
   * @param {import("../../protocol/types.js").Snapshot} snapshot
   * @param {boolean} quietly Whether to fire no events, as for history that a page load restores.
   */
  seen({ messages, since }, quietly) {
    // Update `getMessages` first, so that a listener finds the new message there.
    const add = messages.flatMap(({ id, role, text }) => (text ? { id, role, text } : []));
    this.#tell("messages", { since, add });
    /** @param {string} id */
    const isNew = (id) => !this.#told.has(id) && this.#told.add(id) && !quietly;
    for (const { id, role, text, calls = [] } of messages) {
      if (isNew(id) && text) this.#emit("message", { id, role, text });
      for (const call of calls) if (!isOpen(call) && isNew(call.id)) this.#ended(call);
    }
  }

  /**
   * Reports an error to the page's console and to its `error` listeners.
   * @type {(code: string, message: string) => void}
   */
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

  /** @type {<Name extends keyof Payloads>(event: Name, payload: Payloads[Name]) => void} */
  #emit(event, payload) {
    this.#tell("event", { event, payload });
  }

  /** @type {(what: string, params: object) => void} */
  #tell(what, params) {
    if (this.#state.isShown) this.#page.tell(what, params);
  }
}
