/**
 * On a site with history, one conversation can be open on several devices. A turn belongs to the tab
 * whose visitor began it, or last acted in it. The others only watch: they start no step and no call.
 */

import { pause } from "./server.js";
import { isOpen } from "../../protocol/types.js";

/** @typedef {import("../../protocol/types.js").Snapshot} Snapshot */

const SHORTEST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 30000;

/** @param {Snapshot} snapshot */
export const isWriting = ({ messages }) =>
  !!messages
    .at(-1)
    ?.calls?.some((call) => call.state === "claimed" && !call.readOnly && !call.byAgent);

export class Watch {
  /** Whether an open turn is another tab's. */
  elsewhere;
  #conversation;
  #history;
  #changedAt = Date.now();

  /**
   * @param {import("./conversation.js").Conversation} conversation
   * @param {boolean} history Whether the site has it.
   * @param {boolean} busy Whether this tab was carrying a turn on its last page.
   */
  constructor(conversation, history, busy) {
    this.#conversation = conversation;
    this.#history = history;
    this.elsewhere = !busy;
  }

  /** Whether other devices can have this conversation. */
  get shared() {
    return this.#history && !!this.#conversation.server.identity;
  }

  /** Whether it has no part in any turn that is open. */
  get idle() {
    return this.shared && this.elsewhere;
  }

  /** Whether it watches now. A message of its own waits only for a write. */
  get on() {
    const { snapshot, drafts } = this.#conversation;
    return this.idle && snapshot.turn === "open" && (!drafts.length || isWriting(snapshot));
  }

  /** @param {Snapshot} news About to be adopted. */
  seen(news) {
    const { snapshot, drafts, since } = this.#conversation;
    const asked = news.messages.findLast(({ role }) => role === "user")?.id ?? since;
    if (news.version > snapshot.version) this.#changedAt = Date.now();
    if (drafts.some(({ id }) => id === asked)) this.elsewhere = false;
    else if (snapshot.id && asked !== since) this.elsewhere = true;
  }

  /**
   * Waits for news. A card can be answered here too.
   * @param {AbortSignal} signal
   */
  async step(signal) {
    const { snapshot, claims, lock } = this.#conversation;
    lock.release();
    const next = snapshot.messages
      .at(-1)
      ?.calls?.find((call) => isOpen(call) && !call.byAgent && (call.approval || !call.readOnly));
    if (next?.state !== "awaiting_approval") return this.#look(signal);
    const card = claims.settle([next], signal);
    while (claims.asking) await Promise.race([card, this.#look(signal)]);
    await card;
  }

  /** @param {AbortSignal} signal */
  async #look(signal) {
    const conversation = this.#conversation;
    // A turn that was left for good stays open, so it is asked about less and less.
    await pause(
      Math.min(SHORTEST_PAUSE_MS + (Date.now() - this.#changedAt) / 10, LONGEST_PAUSE_MS),
      signal,
    );
    if (this.on)
      conversation.adopt(await conversation.server.json("conversation", undefined, signal));
  }
}
