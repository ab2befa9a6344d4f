/**
 * Carries one conversation forward. It owns the record of `state.js`, changes it as the visitor
 * acts and as the server answers, and starts whatever `next.js` then calls for.
 */

import { newId } from "../../protocol/id.js";
import { userOf } from "../../protocol/identity.js";
import { isOpen } from "../../protocol/types.js";
import { deliver, load, run, stop, watch } from "./actions.js";
import { abandon, ask, claim, decline } from "./calls.js";
import {
  answerCard,
  changeCard,
  followSnapshot,
  pointToAllow,
  PREVIEW_LANE,
  takePreview,
  wantedPreviews,
  withdrawCards,
} from "./cards.js";
import { Events } from "./events.js";
import { next } from "./next.js";
import { keepReceipt, preview } from "./previews.js";
import { Refusal, Server, wantsIdentity } from "./server.js";
import {
  carriesTurn,
  createState,
  EMPTY,
  isWatching,
  merged,
  openCalls,
  toolsCalled,
  WATCH,
} from "./state.js";

/**
 * @typedef {import("./cards.js").Card} Card
 * @typedef {import("../../protocol/types.js").Draft} Draft
 * @typedef {import("../../protocol/types.js").SavedConversation} SavedConversation
 *
 * @typedef {object} Surroundings What all of a frame's conversations share.
 * @property {import("../../protocol/types.js").Site} site
 * @property {import("./page.js").Page} page
 * @property {import("./server.js").Transport} transport
 * @property {string} tab
 * @property {import("../../protocol/types.js").FrameUser} visitor
 * @property {() => void} changed Called when the view must be drawn again.
 * @property {(text: string) => boolean} isAssent Whether a message is only a "yes" or the like.
 * @property {(text: string) => void} returned Puts a message that was not sent back into the
 *   message box.
 */

const ACTIONS = { deliver, load, stop, run, watch, ask, preview, decline, claim, abandon };
// The "preparing" notice appears only after this delay, so that it does not flash on a quick page.
const PREPARING_MS = 150;
// When the server finds a request too large, the visitor's message is blamed only if it is longer
// than this.
const LONG_MESSAGE_CHARS = 4000;

/** One conversation in the frame, whether it is on show or the visitor has switched away. */
export class Conversation {
  /**
   * Sent with each claim. If a claim's answer is lost, this id lets the server tell the repeated
   * claim from another tab's claim.
   */
  claimant = newId();
  /** What was last saved in the page's session, as JSON. */
  #saved = "";
  #around;

  /**
   * @param {Surroundings} around
   * @param {SavedConversation} saved
   * @param {boolean} isShown
   */
  constructor(around, saved, isShown) {
    const { site, page, transport, tab, visitor } = (this.#around = around);
    const state = (this.state = createState({ tab, visitor, isShown }, saved));
    this.site = site;
    this.page = page;
    this.changed = around.changed;
    this.events = new Events(page, state);
    this.server = new Server(transport, {
      credentials: () => ({ tab, token: state.token, identity: visitor.identity }),
      renew: (refused, signal) => page.ask("identity", { refused }, signal),
      onConnection: (reconnecting) => {
        if (reconnecting === state.reconnecting) return;
        state.reconnecting = reconnecting;
        this.changed();
      },
    });
  }

  /**
   * Queues a visitor's message for sending.
   * @param {Draft} draft
   */
  send(draft) {
    const { state } = this;
    if (state.drafts.some(({ id }) => id === draft.id)) return;
    // A typed "yes" does not approve a call. Sending it would decline the call while the visitor
    // believed it approved, so the card points to its Allow button instead.
    if (this.#around.isAssent(draft.text) && pointToAllow(state)) {
      this.page.tell("dequeue", draft);
      return this.changed();
    }
    state.drafts.push(draft);
    state.replaced = false;
    this.page.tell("queue", draft);
    withdrawCards(this.state);
    this.resume();
  }

  /**
   * Records that the visitor pressed Allow or Decline.
   * @param {Card} card
   * @param {import("./cards.js").Answer} answer
   */
  answer(card, answer) {
    if (answerCard(this.state, card, answer)) keepReceipt(this, card);
    this.resume();
  }

  /**
   * Records that the visitor edited a card, or chose a file on it.
   * @param {Card} card
   * @param {Parameters<typeof changeCard>[1]} change
   */
  change(card, change) {
    if (changeCard(card, change)) this.resume();
  }

  /**
   * Records that a preview's display could not be drawn, so the visitor has not seen that preview.
   * @param {Card} card
   * @param {import("../../protocol/types.js").Previewed} previewed
   * @param {unknown} error
   */
  failPreview(card, previewed, error) {
    this.page.tell("warn", { text: `a preview could not be drawn. ${error}` });
    if (card.previewed === previewed) takePreview(card, card.revision, { fault: `${error}` });
    this.changed();
  }

  /** Handles the Stop button. */
  stop() {
    Object.assign(this.state, { wish: "stop", cards: new Map() });
    this.#abortTasks();
    this.resume();
  }

  /**
   * Handles Retry after a failure, and Continue on a turn that was cut short or that another tab
   * owns.
   */
  retry() {
    const { state } = this;
    // If only fetching the conversation failed, repeat the fetch and do not start a run.
    const onlyLooked = state.freshness !== "current" || (state.problem && isWatching(state));
    if (!state.drafts.length && !onlyLooked) state.wish ??= "retry";
    this.resume();
  }

  /** Catches up with what the user has done on other devices. */
  refresh() {
    const { state } = this;
    if (state.token && state.freshness === "current") state.freshness = "stale";
    this.drive();
  }

  /**
   * Adapts to news of who the user is.
   * @param {SavedConversation} [revealed] The user's conversation, if it was hidden until the page
   *   named them.
   */
  followUser(revealed) {
    const { state } = this;
    if (revealed?.token && !state.token) {
      const { token, user, freshness, wasBusy, mayHaveResults } = createState(state, revealed);
      Object.assign(state, { token, user, freshness, wasBusy, mayHaveResults });
    }
    for (const draft of revealed?.drafts ?? []) this.send(draft);
    if (wantsIdentity(state.problem)) state.problem = undefined;
    if (state.user !== userOf(state.visitor.identity)) this.refresh();
    else this.drive();
  }

  /** Makes this the conversation on show, and saves it in the page's session. */
  show() {
    const { state } = this;
    state.isShown = true;
    this.#saved = "";
    this.events.begin();
    for (const draft of state.drafts) this.page.tell("queue", draft);
    this.#save();
  }

  /**
   * Called when the visitor switches to another conversation. Work that is under way continues, but
   * no new call starts.
   */
  leave() {
    this.state.isShown = false;
    withdrawCards(this.state);
    this.drive();
  }

  /**
   * Ends a conversation that nobody can return to. Its turn stops, and the page drops its results
   * and displays.
   */
  end() {
    const { state } = this;
    Object.assign(state, { isShown: false, drafts: [], mayHaveResults: false });
    this.page.tell("forget", { token: state.token, id: state.snapshot.id });
    if (state.tasks.size || carriesTurn(state)) this.stop();
  }

  /** Clears any problem, and carries on. */
  resume() {
    this.state.problem = undefined;
    this.drive();
  }

  /** Starts every action that can start now, then saves the state and redraws. */
  drive() {
    this.#abortStalePreviews();
    for (let action; (action = next(this.state));) this.#start(action);
    this.#save();
    this.changed();
  }

  /**
   * Merges a snapshot from the server into the state, unless the snapshot is out of date.
   * @param {import("../../protocol/types.js").Snapshot} news
   */
  adopt(news) {
    const { state } = this;
    const snapshot = merged(state.snapshot, news);
    if (!snapshot) return;
    const isHistory = state.snapshot === EMPTY;
    if (snapshot.version > state.snapshot.version) state.changedAt = Date.now();
    state.snapshot = snapshot;
    /** @param {{id: string}} message */
    const isStored = ({ id }) => snapshot.messages.some((message) => message.id === id);
    if (state.stream && isStored(state.stream)) state.stream = undefined;
    followSnapshot(state);
    this.events.seen(news, isHistory);
    // Save that the turn is under way before removing the draft. Otherwise a page load between the
    // two steps would find nothing to resume.
    this.#save();
    this.#removeDrafts(isStored);
    this.changed();
  }

  /**
   * Resolves once the page is ready for a message, or for a call.
   * @param {AbortSignal} signal
   * @param {{id: string, name: string}} [call] The call that is about to be claimed, if any.
   */
  async waitForPage(signal, call) {
    const { state } = this;
    /** @param {string | undefined} text */
    const show = (text) => {
      state.preparing = text;
      this.changed();
    };
    const timer = setTimeout(() => show(state.preparing ?? ""), PREPARING_MS);
    /** @param {string} text */
    const onProgress = (text) => {
      if (call) state.progress.set(call.id, text);
      show(call ? state.preparing : text);
    };
    const finished = toolsCalled(state, (one) => !isOpen(one));
    try {
      await this.page.ask("settled", { tool: call?.name, finished }, signal, onProgress);
    } finally {
      clearTimeout(timer);
      if (call) state.progress.delete(call.id);
      show(undefined);
    }
  }

  /** Takes every draft out of the queue, and puts its text back into the message box. */
  returnDrafts() {
    for (const { text } of this.#removeDrafts(() => true)) this.#around.returned(text);
  }

  /**
   * Performs an action in its lane, and then looks for the next action.
   * @param {import("./next.js").Action} action
   */
  async #start({ kind, lane }) {
    const controller = new AbortController();
    this.state.tasks.set(lane, controller);
    try {
      await ACTIONS[kind](this, controller.signal, lane);
    } catch (error) {
      // Only this action is aborted: its failure must not cut short a write that runs in another
      // lane.
      if (!controller.signal.aborted) this.#recover(error, lane);
      controller.abort();
    }
    this.state.tasks.delete(lane);
    this.drive();
  }

  #abortTasks() {
    for (const controller of this.state.tasks.values()) controller.abort();
  }

  /** Aborts the previews of arguments that are no longer on a card. */
  #abortStalePreviews() {
    const wanted = wantedPreviews(this.state);
    for (const [lane, controller] of this.state.tasks) {
      if (lane.startsWith(PREVIEW_LANE) && !wanted.has(lane)) controller.abort();
    }
  }

  /**
   * Updates the state after an action has failed.
   * @type {(error: unknown, lane: string) => void}
   */
  #recover(error, lane) {
    const { state } = this;
    let code = error instanceof Refusal ? error.code : "frame";
    const message = error instanceof Error ? error.message : String(error);
    if (lane !== WATCH) state.stream = undefined;
    if (code === "no_conversation" || code === "other_user") return this.#lose(code, message);
    if (code === "busy") {
      // Another tab is running a write. The next snapshot will show that, and the message will wait
      // for the write to end.
      state.freshness = "stale";
      return;
    }
    const isLong = state.drafts[0]?.text.length > LONG_MESSAGE_CHARS;
    if (code === "too_large" && isLong) code = "message_too_long";
    // A message that can never be sent would hold up all that follow it.
    const isHopeless = ["message_too_long", "too_large", "bad_request"].includes(code);
    if (isHopeless || !state.isShown) this.returnDrafts();
    state.problem = code;
    this.events.failed(code, message);
  }

  /**
   * Resets the state because the conversation was deleted, or belongs to another visitor. A waiting
   * draft then starts a new conversation.
   * @type {(code: string, message: string) => void}
   */
  #lose(code, message) {
    const { state } = this;
    const wasSeen = state.snapshot.messages.length > 0;
    const calls = openCalls(state);
    const nothingRan = calls.length > 0 && calls.every((call) => call.state !== "claimed");
    this.#abortTasks();
    this.page.tell("forget", { token: state.token, id: state.snapshot.id });
    if (!state.isShown) this.returnDrafts();
    const { drafts, tasks } = state;
    const fresh = { ...createState(state, {}), drafts, tasks, wish: undefined };
    Object.assign(state, fresh, { replaced: wasSeen && drafts.length > 0 });
    this.events.begin();
    if (!wasSeen || drafts.length) return;
    state.problem = nothingRan ? "ended_unrun" : "ended";
    this.events.failed(code, message);
  }

  /**
   * Removes the drafts that match, here and in the page's session, and returns them.
   * @param {(draft: Draft) => boolean} goes
   */
  #removeDrafts(goes) {
    const { state } = this;
    const removed = state.drafts.filter(goes);
    state.drafts = state.drafts.filter((draft) => !goes(draft));
    for (const draft of removed) this.page.tell("dequeue", draft);
    return removed;
  }

  /**
   * Saves the conversation on show in the page's session. A conversation that has never had a token
   * saves nothing, because it would overwrite a signed-in user's conversation that the session may
   * be hiding.
   */
  #save() {
    const { state } = this;
    if (!state.isShown || !(state.token || this.#saved)) return;
    const saved = {
      token: state.token ?? "",
      id: state.snapshot.id || undefined,
      user: state.user,
      busy: carriesTurn(state),
      called: toolsCalled(state, (call) => !call.byAgent),
    };
    if (JSON.stringify(saved) === this.#saved) return;
    this.#saved = JSON.stringify(saved);
    this.page.tell("save", saved);
  }
}
