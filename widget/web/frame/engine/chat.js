/** The frame's conversations: the one on show, and those that the visitor has left. */

import { newId } from "../../protocol/id.js";
import { userOf } from "../../protocol/identity.js";
import { Conversation } from "./conversation.js";
import { ownsTurn, statusOf } from "./state.js";

/** @typedef {import("../../protocol/types.js").SavedConversation} SavedConversation */

/** Owns which conversation is on show, and reports the chat's status to the page. */
export class Chat {
  /**
   * The conversations that the visitor has switched away from. Each one still finishes its write or
   * its answer, and can be shown again.
   * @type {Conversation[]}
   */
  #left = [];
  /** @type {{status?: string, working?: boolean}} What the page was last told. */
  #told = {};
  #around;

  /**
   * @param {Omit<import("./conversation.js").Surroundings, "tab" | "visitor">} around
   * @param {import("../../protocol/types.js").Hello} hello
   */
  constructor(around, { tab, user, conversation, unfinished }) {
    const changed = () => {
      this.#tellPage();
      around.changed();
    };
    this.visitor = { ...user };
    this.#around = { ...around, tab, visitor: this.visitor, changed };
    this.current = new Conversation(this.#around, conversation, true);
    this.#left = unfinished.map((token) => new Conversation(this.#around, { token }, false));
    this.current.show();
    for (const draft of conversation.drafts ?? []) this.current.send(draft);
    this.#each((one) => one.drive());
  }

  /** Whether the visitor has a history, in which conversations can be opened on any device. */
  get hasHistory() {
    return this.#around.site.history && !!this.visitor.identity;
  }

  /**
   * Sends a message that the site's code passed to `sendMessage`.
   * @param {import("../../protocol/types.js").Draft} draft
   */
  sendForPage(draft) {
    // `sendMessage` has set the page's status to "thinking", which may be wrong. Forget what the
    // page was told, so that the true status is sent again.
    this.#told.status = undefined;
    this.current.send(draft);
  }

  /**
   * Passes news of the user on to every conversation.
   * @param {import("../../protocol/types.js").FrameUser} user
   * @param {SavedConversation} [revealed] A conversation that was hidden until the page named this
   *   user.
   */
  followUser(user, revealed) {
    Object.assign(this.visitor, { identity: undefined }, user);
    this.#each((one) => one.followUser(one === this.current ? revealed : undefined));
  }

  /**
   * Shows the conversation with this id from the history or, without an id, a new one.
   * @param {string} [id]
   */
  open(id) {
    const last = this.current;
    if (this.hasHistory && last.state.token) {
      this.#left.push(last);
      last.leave();
    } else last.end();
    this.#show(id);
  }

  /**
   * Deletes a conversation from the visitor's history.
   * @param {string} id
   */
  async delete(id) {
    await this.current.server.json("history/delete", { site: this.#around.site.key, id });
    this.#around.page.tell("forget", { id });
    this.#takeLeft(id)?.end();
    if (id !== this.current.state.snapshot.id) return;
    this.current.end();
    this.#show();
  }

  /** Resumes the conversations that failed while the browser was offline. */
  reconnect() {
    this.#each((one) => one.state.problem === "offline" && one.resume());
  }

  /** @param {string} [id] */
  #show(id) {
    this.#around.page.tell("switch");
    // The server opens a conversation from the history by the user's identity, so the second half
    // of this token can be any random text.
    const saved = id ? { token: `${id}.${newId()}`, user: userOf(this.visitor.identity) } : {};
    this.current = this.#takeLeft(id) ?? new Conversation(this.#around, saved, true);
    this.current.show();
    this.current.refresh();
    this.current.resume();
  }

  /**
   * Removes a conversation from `#left` and returns it, if it is there.
   * @param {string} [id]
   */
  #takeLeft(id) {
    const found = this.#left.find(({ state }) => state.snapshot.id === id);
    this.#left = this.#left.filter((one) => one !== found);
    return found;
  }

  /** @param {(conversation: Conversation) => unknown} act */
  #each(act) {
    for (const one of [this.current, ...this.#left]) act(one);
  }

  /** Tells the page the chat's status, and whether this tab has work, when either has changed. */
  #tellPage() {
    const { page } = this.#around;
    const status = statusOf(this.current.state);
    const working = [this.current, ...this.#left].some(({ state }) => {
      return ownsTurn(state) || state.drafts.length > 0;
    });
    if (status !== this.#told.status) page.tell("status", { status });
    if (working !== !!this.#told.working) page.tell("working", { working });
    this.#told = { status, working };
  }
}
