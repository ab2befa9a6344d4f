/** Takes one step's calls to the page: approval, claim, handler, result. */

import { errors } from "../../../../sdk/pagehand/_contract/rules.json";
import { newId } from "../../protocol/id.js";
import { pause } from "./server.js";
import { isOpen } from "../../protocol/types.js";

/**
 * @typedef {import("../../protocol/types.js").Call} Call
 * @typedef {import("../../protocol/types.js").Outcome} Outcome
 */

// The page keeps a handler's time itself. This is for a page that has stopped answering.
const GRACE_MS = 10000;
// How long another tab gets to report its write before this one looks again.
const OTHER_TAB_MS = 2000;
// A handler can finish after the visitor has started another conversation, for one.
const UNDELIVERABLE = ["no_call", "not_claimed", "too_large", "bad_request"];

export class Dispatcher {
  /** @type {{id: string, answer: (allowed?: boolean) => void} | undefined} The card on show. */
  asking;
  /** @type {Map<string, string>} By call. */
  progress = new Map();
  /** @type {Map<string, Outcome>} By call: results that the server does not have yet. */
  unsent = new Map();
  #conversation;
  // Lets the server tell this frame's repeated claim, whose answer was lost, from another frame's.
  #claimant = newId();
  /** @type {Set<string>} Calls that this frame has asked to claim, and has not started. */
  #unstarted = new Set();
  /** @type {Set<string> | undefined} Calls claimed by a page that had gone when this one loaded. */
  #inherited;

  /**
   * @param {import("./conversation.js").Conversation} conversation
   * @param {boolean} alone Whether no other tab was at work when this page loaded.
   */
  constructor(conversation, alone) {
    this.#conversation = conversation;
    if (!alone) this.#inherited = new Set();
  }

  /**
   * @param {import("../../protocol/types.js").Snapshot} snapshot
   * @param {boolean} resumed Whether a page load has brought it back.
   */
  seen({ messages }, resumed) {
    const claimed = messages.at(-1)?.calls?.filter(({ state }) => state === "claimed") ?? [];
    this.#inherited ??= new Set(resumed ? claimed.map(({ id }) => id) : []);
    // Another tab may have answered the card.
    const { asking } = this;
    if (asking && this.#conversation.call(asking.id)?.state !== "awaiting_approval") asking.answer();
  }

  /**
   * Reads run side by side. Writes, and anything that asks the visitor, go one at a time.
   * @param {Call[]} calls
   * @param {AbortSignal} signal
   */
  async dispatch(calls, signal) {
    const free = calls.filter((call) => call.readOnly && !call.approval);
    const inOrder = async () => {
      for (const call of calls.filter((other) => !free.includes(other))) {
        await this.#take(call.id, signal);
        const now = this.#conversation.call(call.id);
        if (!now || isOpen(now) || this.#conversation.drafts.length) return;
      }
    };
    const work = [inOrder(), ...free.map((call) => this.#take(call.id, signal))];
    // A failure ends the step, which must not cut short a write that is running.
    await Promise.allSettled(work);
    await Promise.all(work);
  }

  /**
   * @param {string} id
   * @param {AbortSignal} signal
   */
  async deliver(id, signal) {
    await this.#post(id, "result", { ...this.unsent.get(id) }, signal).catch((error) => {
      if (!UNDELIVERABLE.includes(error.code)) throw error;
    });
    this.unsent.delete(id);
    this.#conversation.page.tell("delivered", { id });
  }

  /**
   * @param {string} id
   * @param {AbortSignal} signal
   */
  async #take(id, signal) {
    const conversation = this.#conversation;
    const call = conversation.call(id);
    if (!call || !isOpen(call)) return;
    const approved = call.state === "awaiting_approval" ? await this.#ask(id, signal) : undefined;
    // With no answer, another tab has given one, or the visitor has typed a reply, which declines.
    if (call.state === "awaiting_approval" && approved === undefined) return;
    if (approved === false) return void (await this.#post(id, "decline", {}, signal));
    if (call.state === "claimed" && !call.readOnly && !this.#unstarted.has(id)) {
      return this.#follow(id, signal);
    }
    // A read may run in any tab, and beside a card, which any tab must be free to answer.
    if (!call.readOnly) conversation.lock.request();
    await conversation.pageSettled(signal);
    this.#unstarted.add(id);
    const accepted = await this.#post(id, "claim", { claimant: this.#claimant, approved }, signal);
    this.#unstarted.delete(id);
    if (accepted) await this.#run(call, signal);
  }

  /**
   * Another page has claimed this write. If that page may be alive, the server's deadline decides.
   * @param {string} id
   * @param {AbortSignal} signal
   */
  async #follow(id, signal) {
    const conversation = this.#conversation;
    if (!this.#inherited?.has(id)) {
      conversation.lock.request();
      const { held, contended } = await conversation.pageSettled(signal);
      // The other tab may only have gone to its next page, which brings the result.
      if (conversation.call(id)?.state === "claimed" && (!held || contended)) {
        await pause(OTHER_TAB_MS, signal);
      }
      if (!held) return conversation.adopt(await conversation.server.snapshot(signal));
    }
    await this.#post(id, "abandon", {}, signal);
  }

  /**
   * @param {string} id
   * @param {AbortSignal} signal
   * @returns {Promise<boolean | undefined>}
   */
  async #ask(id, signal) {
    signal.throwIfAborted();
    // Any tab may answer.
    this.#conversation.lock.release();
    const allowed = await new Promise((answer) => {
      this.asking = { id, answer };
      signal.addEventListener("abort", () => answer(undefined));
      this.#conversation.changed();
    });
    this.asking = undefined;
    this.#conversation.changed();
    return allowed;
  }

  /**
   * @param {Call} call
   * @param {AbortSignal} signal
   */
  async #run(call, signal) {
    const { id } = call;
    const conversation = this.#conversation;
    /** @param {string} text */
    const onProgress = (text) => {
      this.progress.set(id, text);
      conversation.changed();
    };
    conversation.events.started(call);
    const answered = conversation.page.call(call, { signal, onProgress }).then(async (outcome) => {
      // If the page is going, that may be the cause. The next page then reports, or reads again.
      if (mayBeUnload(call, outcome)) await conversation.page.settled(signal);
      conversation.events.returned(id, outcome);
      this.unsent.set(id, outcome);
      // If the wait below has run out, the result is still worth recording.
      conversation.drive();
    });
    /** @type {ReturnType<typeof setTimeout> | undefined} */
    let timer;
    const silence = new Promise((end) => (timer = setTimeout(end, call.timeout * 1000 + GRACE_MS)));
    await Promise.race([answered, silence]).catch(() => signal.throwIfAborted());
    clearTimeout(timer);
    this.progress.delete(id);
    await (this.unsent.has(id) ? this.deliver(id, signal) : this.#post(id, "abandon", {}, signal));
  }

  /**
   * @param {string} id
   * @param {"claim" | "decline" | "abandon" | "result"} action
   * @param {object} body
   * @param {AbortSignal} signal
   */
  async #post(id, action, body, signal) {
    const { accepted, snapshot } = await this.#conversation.server.call(id, action, body, signal);
    this.#conversation.adopt(snapshot);
    return accepted;
  }
}

/**
 * The page keeps no copy of a read's error, so a read's own error is sent at once.
 * @param {Call} call
 * @param {Outcome} outcome
 */
function mayBeUnload({ name, readOnly }, { state, result }) {
  const [interrupted] = errors.interrupted.replace("{name}", name).split("{detail}");
  return state === "failed" && (!readOnly || `${JSON.parse(result)?.error}`.startsWith(interrupted));
}
