/** All that the frame knows of one conversation, as one record, and what can be read off it. */

import { isOpen } from "../../protocol/types.js";

/**
 * @typedef {import("../../protocol/types.js").CallView} CallView
 * @typedef {import("../../protocol/types.js").Snapshot} Snapshot
 *
 * @typedef {object} Card The question on one call. The view fills in `files` and `edited`.
 * @property {string} id The call's.
 * @property {string} key New each time that the call is asked about.
 * @property {boolean} [allowed] The visitor's answer, until the server has it.
 * @property {import("../../protocol/types.js").Files} files
 * @property {Record<string, unknown>} [edited] What its form holds, if that is open.
 * @property {string} [refused] Why the server did not take the last arguments.
 * @property {boolean} [hint] Whether to point to Allow.
 *
 * @typedef {object} State
 * @property {string} tab This frame's name, which the server stores as a turn's owner.
 * @property {import("../../protocol/types.js").FrameUser} visitor Shared by all conversations.
 * @property {boolean} isShown False once the visitor has turned to another conversation.
 * @property {string} [token] None until the first message has been sent.
 * @property {string} user Whose the conversation is, as far as the server has been told.
 * @property {Snapshot} snapshot
 * @property {"unseen" | "stale" | "current"} freshness Whether the server must be asked first.
 * @property {boolean} wasBusy Whether this tab was carrying the turn on its last page.
 * @property {number} changedAt When the snapshot last had news.
 * @property {import("../../protocol/types.js").Draft[]} drafts The session's, oldest first.
 * @property {boolean} mayHaveResults Whether the page may hold results that the server lacks.
 * @property {"stop" | "retry"} [wish] What the visitor has pressed.
 * @property {Card} [card]
 * @property {Set<string>} unstarted Calls that this frame has asked to claim, and has not started.
 * @property {Map<string, AbortController>} tasks The actions that are under way, by lane.
 * @property {string} [problem] The code of what went wrong. Nothing starts until it is cleared.
 * @property {boolean} [replaced] Whether the last message began this, its conversation being gone.
 * @property {import("../../protocol/types.js").Message} [stream] The answer as it is written.
 * @property {string} [preparing] While the page is slow to get ready: how far it has come.
 * @property {Map<string, string>} progress By call.
 * @property {boolean} reconnecting
 */

/** The lane of the actions that nothing else may start beside. A call's lane is its id. */
export const REQUEST = "request";
/** The lane in which the frame asks for news. */
export const WATCH = "watch";

/** @type {Snapshot} */
export const EMPTY = { id: "", version: -1, turn: "closed", messages: [] };

/**
 * @param {Pick<State, "tab" | "visitor" | "isShown">} frame
 * @param {import("../../protocol/types.js").SavedConversation} saved
 * @returns {State}
 */
export function createState({ tab, visitor, isShown }, { token, user = "", busy = false }) {
  return {
    tab,
    visitor,
    isShown,
    token: token || undefined,
    user,
    snapshot: EMPTY,
    freshness: token ? "unseen" : "current",
    wasBusy: busy,
    changedAt: Date.now(),
    drafts: [],
    mayHaveResults: !!token,
    unstarted: new Set(),
    tasks: new Map(),
    progress: new Map(),
    reconnecting: false,
  };
}

/**
 * The snapshot with `news` added, or nothing if the news is older, or leaves a gap.
 * @type {(snapshot: Snapshot, news: Snapshot) => Snapshot | undefined}
 */
export function merged({ version, messages }, news) {
  const known = news.since ? messages.findLastIndex(({ id }) => id === news.since) + 1 : 0;
  if (news.version < version || (news.since && !known)) return;
  return { ...news, messages: messages.slice(0, known).concat(news.messages) };
}

/** @param {State} state The server need not send this message again, nor any before it. */
export const since = ({ snapshot }) =>
  snapshot.messages.findLast(({ role }) => role === "user")?.id;

/** @param {State} state Those of the page. The site's agent runs its own calls. */
export const openCalls = ({ snapshot }) =>
  snapshot.messages.at(-1)?.calls?.filter((call) => isOpen(call) && !call.byAgent) ?? [];

/** @type {(state: State, counts: (call: CallView) => boolean) => string[]} Each name once. */
export function toolsCalled({ snapshot }, counts) {
  const calls = snapshot.messages.flatMap((message) => message.calls ?? []);
  return [...new Set(calls.filter(counts).map(({ name }) => name))];
}

/** @param {CallView} call Such calls run side by side. All others go one at a time, in order. */
export const isFree = (call) => call.readOnly && !call.approval;

/** @param {State} state The call whose turn it is, among those that go one at a time. */
export const nextInLine = (state) => openCalls(state).find((call) => !isFree(call));

/** @param {State} state */
export const ownsTurn = ({ snapshot, tab }) => snapshot.turn === "open" && snapshot.owner === tab;

/** @param {State} state */
export const isElsewhere = (state) => state.snapshot.turn === "open" && !ownsTurn(state);

/** @param {State} state Whether another tab is running a write, which a message must wait for. */
export const writesElsewhere = (state) =>
  isElsewhere(state) && openCalls(state).some((call) => call.state === "claimed" && !call.readOnly);

/** @param {State} state Whether the visitor can only look on, while another tab has the turn. */
export const isWatching = (state) =>
  state.freshness !== "unseen" &&
  isElsewhere(state) &&
  (writesElsewhere(state) || !(state.drafts.length || state.wish || state.card?.allowed));

/** @param {State} state The card that waits for the visitor's answer. */
export function cardOnShow(state) {
  const { card, drafts, wish, visitor } = state;
  const call = nextInLine(state);
  const waits = call?.state === "awaiting_approval" && card?.id === call.id;
  const isAsked = !drafts.length && wish !== "stop" && visitor.knowsUser;
  return waits && isAsked && card.allowed === undefined ? card : undefined;
}

/** @param {State} state Whether any action is under way, other than asking for news. */
export const isActive = ({ tasks }) => [...tasks.keys()].some((lane) => lane !== WATCH);

/** @param {State} state Whether the next page in this tab should take the turn up at once. */
export const carriesTurn = (state) =>
  state.freshness === "unseen" ? state.wasBusy : ownsTurn(state);

/**
 * @param {State} state
 * @returns {import("../../protocol/types.js").Status}
 */
export function statusOf(state) {
  if (!isActive(state) || cardOnShow(state) || isWatching(state)) return "idle";
  if (carriesTurn(state) || state.drafts.length || state.wish || state.card) {
    return state.stream ? "answering" : "thinking";
  }
  if (state.freshness === "unseen") return "loading";
  return state.freshness === "stale" ? "idle" : "thinking";
}
