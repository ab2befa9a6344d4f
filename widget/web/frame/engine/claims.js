/** Settles one step's calls with the visitor and the server: approval, claim, and then the result. */

import { newId } from "../../protocol/id.js";
import { pause } from "./server.js";
import { isOpen } from "../../protocol/types.js";

/**
 * @typedef {import("../../protocol/types.js").CallView} CallView
 * @typedef {import("../../protocol/types.js").Files} Files
 * @typedef {object} Asking A card. It fills in `files` and `edited` before it answers.
 * @property {string} id The call's.
 * @property {string} key New each time that the call is asked about.
 * @property {(allowed?: boolean) => void} answer
 * @property {Files} files
 * @property {Record<string, unknown>} [edited] What its form holds, if that is open.
 * @property {string} [refused] Why the server did not take the last arguments.
 * @property {boolean} [hint] Whether to point to Allow.
 */

// The page keeps a handler's time itself. This is for a page that has stopped answering.
const GRACE_MS = 10000;
// How long another tab gets to report its write before this one looks again.
const OTHER_TAB_MS = 2000;
// A handler can finish after the visitor has started another conversation, for one.
const UNDELIVERABLE = ["no_call", "not_claimed", "too_large", "bad_request"];

export class Claims {
  /** @type {Asking | undefined} The card on show. */
  asking;
  /** @type {Map<string, string>} By call. */
  progress = new Map();
  /** Whether the last request was about a call that had not started. */
  beforeStart = false;
  /** Whether the page may hold results that the server lacks. */
  undelivered = false;
  #conversation;
  // Lets the server tell this frame's repeated claim, whose answer was lost, from another frame's.
  #claimant = newId();
  /** @type {Set<string>} Calls that this frame has asked to claim, and has not started. */
  #unstarted = new Set();
  /** @type {Set<string> | undefined} Calls claimed by a page that had gone when this one loaded. */
  #inherited;
  /** @type {Asking | undefined} The last card, whose call has yet to run. It comes back as it was left. */
  #answered;

  /**
   * @param {import("./conversation.js").Conversation} conversation
   * @param {boolean} othersIdle Whether no other tab was at work when this page loaded.
   */
  constructor(conversation, othersIdle) {
    this.#conversation = conversation;
    if (!othersIdle) this.#inherited = new Set();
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
    if (asking && this.#conversation.call(asking.id)?.state !== "awaiting_approval")
      asking.answer();
  }

  /**
   * Reads run side by side. Writes, and anything that asks the visitor, go one at a time.
   * @param {CallView[]} calls
   * @param {AbortSignal} signal
   */
  async settle(calls, signal) {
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

  /** @param {AbortSignal} signal */
  async deliver(signal) {
    this.undelivered = false;
    try {
      const results = await this.#conversation.page.ask("undelivered", {}, signal);
      for (const id in results) await this.#report(id, results[id], signal);
    } catch (error) {
      this.undelivered = true;
      throw error;
    }
  }

  /** @type {(id: string, result: object, signal: AbortSignal) => Promise<void>} */
  async #report(id, result, signal) {
    await this.#post(id, "result", result, signal).catch((error) => {
      if (!UNDELIVERABLE.includes(error.code)) throw error;
    });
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
    if (call.state === "awaiting_approval" && call.name === "navigate" && !conversation.watch.on) {
      await conversation.pageSettled(signal);
      const { refusal } = await conversation.page.ask(
        "vet",
        { id, name: call.name, arguments: call.arguments },
        signal,
      );
      if (refusal) return void (await this.#post(id, "refuse", refusal, signal));
      if (conversation.call(id)?.state !== call.state || conversation.drafts.length) return;
    }
    const approved = call.state === "awaiting_approval" ? await this.#ask(id, signal) : undefined;
    // With no answer, another tab has given one, or the visitor has typed a reply, which declines.
    if (call.state === "awaiting_approval" && approved === undefined) return;
    if (approved !== undefined) conversation.watch.elsewhere = false;
    if (approved === false) return void (await this.#post(id, "decline", {}, signal));
    if (call.state === "claimed" && !call.readOnly && !this.#unstarted.has(id)) {
      return this.#follow(id, signal);
    }
    // A read may run in any tab, and beside a card, which any tab must be free to answer.
    if (!call.readOnly) conversation.lock.request();
    await conversation.pageSettled(signal, call);
    this.#unstarted.add(id);
    const card = this.#answered?.id === id ? this.#answered : undefined;
    const claim = {
      claimant: this.#claimant,
      approved,
      arguments: approved && JSON.stringify(card?.edited),
    };
    const accepted = await this.#post(id, "claim", claim, signal).catch((error) => {
      if (!card || error.code !== "bad_arguments") throw error;
      card.refused = error.message;
    });
    this.#unstarted.delete(id);
    if (!accepted) return;
    if (card) this.#answered = undefined;
    // With the arguments that the server has stored.
    const claimed = conversation.call(id);
    if (claimed) await this.#run(claimed, card?.files, signal);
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
      const { held, waited } = await conversation.pageSettled(signal);
      // The other tab may only have gone to its next page, which brings the result.
      if (conversation.call(id)?.state === "claimed" && (!held || waited)) {
        await pause(OTHER_TAB_MS, signal);
      }
      if (!held)
        return conversation.adopt(
          await conversation.server.json("conversation", undefined, signal),
        );
    }
    // The server refuses if the write is another device's, whose turn it then is.
    if (!(await this.#post(id, "abandon", {}, signal)))
      conversation.watch.elsewhere ||= conversation.call(id)?.state === "claimed";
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
    const { files = {}, edited, refused } = (this.#answered?.id === id && this.#answered) || {};
    const allowed = await new Promise((answer) => {
      this.asking = this.#answered = { id, key: newId(), answer, files, edited, refused };
      signal.addEventListener("abort", () => answer(undefined));
      this.#conversation.changed();
    });
    this.asking = undefined;
    if (!allowed) this.#answered = undefined;
    this.#conversation.changed();
    return allowed;
  }

  /**
   * @param {CallView} call
   * @param {Files | undefined} files
   * @param {AbortSignal} signal
   */
  async #run(call, files, signal) {
    const { id } = call;
    const conversation = this.#conversation;
    /** @param {string} text */
    const onProgress = (text) => {
      this.progress.set(id, text);
      conversation.changed();
    };
    conversation.events.started(call);
    const answered = conversation.page
      .call(call, { signal, files, onProgress, onShown: () => conversation.changed() })
      .then((result) => {
        conversation.events.returned(id, result);
        // If the wait below has run out, or the post fails, the result is still worth recording.
        this.undelivered = true;
        conversation.drive();
        return result;
      });
    /** @type {ReturnType<typeof setTimeout> | undefined} */
    let timer;
    const silence = new Promise((end) => (timer = setTimeout(end, call.timeout * 1000 + GRACE_MS)));
    const result = await Promise.race([answered, silence]).catch(() => signal.throwIfAborted());
    clearTimeout(timer);
    this.progress.delete(id);
    await (result ? this.#report(id, result, signal) : this.#post(id, "abandon", {}, signal));
  }

  /**
   * @param {string} id
   * @param {"claim" | "decline" | "refuse" | "abandon" | "result"} action
   * @param {object} body
   * @param {AbortSignal} signal
   */
  async #post(id, action, body, signal) {
    this.beforeStart = action === "claim" || action === "decline" || action === "refuse";
    const { accepted, snapshot } = await this.#conversation.server.json(
      `calls/${id}/${action}`,
      { ...body, since: this.#conversation.since },
      signal,
    );
    this.beforeStart = false;
    this.#conversation.adopt(snapshot);
    return accepted;
  }
}
