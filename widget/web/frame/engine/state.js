/** The record of all that the frame knows about one conversation, and functions that read it. */

import { isOpen } from "../../protocol/types.js";

/**
 * @typedef {import("../../protocol/types.js").CallView} CallView
 * @typedef {import("../../protocol/types.js").Snapshot} Snapshot
 *
 * @typedef {object} State
 * @property {string} tab This frame's name, which the server stores as a turn's owner.
 * @property {import("../../protocol/types.js").FrameUser} visitor Shared by all conversations.
 * @property {boolean} isShown False once the visitor has turned to another conversation.
 * @property {string} [token] The conversation's token. There is none until the first message is
 *   sent.
 * @property {string} user The user who owns the conversation, as far as the server has been told.
 * @property {Snapshot} snapshot
 * @property {"unseen" | "stale" | "current"} freshness Unless this is "current", the conversation
 *   must be fetched before the turn goes on. "unseen" means that it was never fetched.
 * @property {boolean} wasBusy Whether this tab was carrying the turn on its last page.
 * @property {number} changedAt When the snapshot's version last rose, by `Date.now()`.
 * @property {import("../../protocol/types.js").Draft[]} drafts A copy of the session's drafts,
 *   oldest first.
 * @property {boolean} mayHaveResults Whether the page may hold results that the server lacks.
 * @property {"stop" | "retry"} [wish] A button that the visitor pressed, until the frame acts on
 *   it.
 * @property {Map<string, import("./cards.js").Card>} cards By call id. Only `cards.js` changes a
 *   card.
 * @property {Set<string>} unstarted Calls that this frame has asked to claim, and has not started.
 * @property {Map<string, AbortController>} tasks The actions that are under way, by lane.
 * @property {string} [problem] The code of the last error. No action starts until it is cleared.
 * @property {boolean} [replaced] Whether the visitor's last message started this conversation
 *   because the previous conversation had gone.
 * @property {import("../../protocol/types.js").Message} [stream] The answer that is streaming in.
 * @property {string} [preparing] Set while the page is slow to get ready. Its text, which may be
 *   empty, says how far the page has come.
 * @property {Map<string, string>} progress The latest progress text of each call, by call id.
 * @property {boolean} reconnecting Whether a request to the server is being retried.
 */

/**
 * The lane for actions on the whole conversation. While it is in use, no other action starts. Each
 * call has a lane of its own, named by the call's id.
 */
export const REQUEST = "request";
/** The lane in which the frame polls for what other tabs have done. */
export const WATCH = "watch";

/**
 * The snapshot of a conversation that has not been fetched or created yet.
 * @type {Snapshot}
 */
export const EMPTY = { id: "", version: -1, turn: "closed", messages: [] };

/**
 * Returns the first state of a conversation, from what the tab had saved of it.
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
    cards: new Map(),
    unstarted: new Set(),
    tasks: new Map(),
    progress: new Map(),
    reconnecting: false,
  };
}

/**
 * Returns the snapshot with `news` merged in. Returns undefined if the news is older than the
 * snapshot, or follows a message that the snapshot lacks.
 * @type {(snapshot: Snapshot, news: Snapshot) => Snapshot | undefined}
 */
export function merged({ version, messages }, news) {
  const known = news.since ? messages.findLastIndex(({ id }) => id === news.since) + 1 : 0;
  if (news.version < version || (news.since && !known)) return;
  return { ...news, messages: messages.slice(0, known).concat(news.messages) };
}

/**
 * The id of the visitor's latest message. The server need only send what follows it.
 * @param {State} state
 */
export const since = ({ snapshot }) =>
  snapshot.messages.findLast(({ role }) => role === "user")?.id;

/**
 * The open calls that the page must run or ask about. A site's agent runs its own calls, so one of
 * those counts only while its card waits for an answer.
 * @param {State} state
 */
export const openCalls = ({ snapshot }) =>
  snapshot.messages.at(-1)?.calls?.filter(awaitsFrame) ?? [];

/** @param {CallView} call */
const awaitsFrame = (call) => (call.byAgent ? call.state === "awaiting_approval" : isOpen(call));

/**
 * The distinct tool names of the calls for which `counts` is true.
 * @type {(state: State, counts: (call: CallView) => boolean) => string[]}
 */
export function toolsCalled({ snapshot }, counts) {
  const calls = snapshot.messages.flatMap((message) => message.calls ?? []);
  return [...new Set(calls.filter(counts).map(({ name }) => name))];
}

/**
 * Whether a call is a read that needs no approval. Such calls run side by side; all others run one
 * at a time, in order.
 * @param {CallView} call
 */
export const isFree = (call) => call.readOnly && !call.approval;

/**
 * The first open call among those that run one at a time.
 * @param {State} state
 */
export const nextInLine = (state) => openCalls(state).find((call) => !isFree(call));

/**
 * Whether the turn is open and this tab owns it.
 * @param {State} state
 */
export const ownsTurn = ({ snapshot, tab }) => snapshot.turn === "open" && snapshot.owner === tab;

/**
 * Whether the turn is open and this tab does not own it.
 * @param {State} state
 */
export const isElsewhere = (state) => state.snapshot.turn === "open" && !ownsTurn(state);

/**
 * Whether another tab is running a write, which a new message must wait for.
 * @param {State} state
 */
export const writesElsewhere = (state) =>
  isElsewhere(state) && openCalls(state).some((call) => call.state === "claimed" && !call.readOnly);

/**
 * Whether another tab has the turn, and the visitor can only look on from this one.
 * @param {State} state
 */
export const isWatching = (state) =>
  state.freshness !== "unseen" &&
  isElsewhere(state) &&
  (writesElsewhere(state) || !(state.drafts.length || state.wish || cardInLine(state)?.allowed));

/**
 * The cards that wait for the visitor's answer, in the order of their calls.
 * @param {State} state
 */
export function cardsOnShow(state) {
  const { cards, drafts, wish, visitor } = state;
  if (drafts.length || wish === "stop" || !visitor.knowsUser) return [];
  return openCalls(state)
    .flatMap((call) => (call.state === "awaiting_approval" && cards.get(call.id)) || [])
    .filter((card) => card.allowed === undefined && !card.isHidden);
}

/**
 * The card of the call that is next in line, if it has one.
 * @param {State} state
 */
const cardInLine = (state) => state.cards.get(nextInLine(state)?.id ?? "");

/**
 * The card without whose answer the turn cannot go on, if there is one.
 * @param {State} state
 */
export const cardOnShow = (state) => cardsOnShow(state).find((card) => card === cardInLine(state));

/**
 * Whether any action other than polling is under way.
 * @param {State} state
 */
export const isActive = ({ tasks }) => [...tasks.keys()].some((lane) => lane !== WATCH);

/**
 * Whether the next page in this tab should resume the turn at once.
 * @param {State} state
 */
export const carriesTurn = (state) =>
  state.freshness === "unseen" ? state.wasBusy : ownsTurn(state);

/**
 * The status that the page's API reports for this conversation.
 * @param {State} state
 * @returns {import("../../protocol/types.js").Status}
 */
export function statusOf(state) {
  if (!isActive(state) || cardOnShow(state) || isWatching(state)) return "idle";
  if (carriesTurn(state) || state.drafts.length || state.wish || state.cards.size) {
    return state.stream ? "answering" : "thinking";
  }
  if (state.freshness === "unseen") return "loading";
  return state.freshness === "stale" ? "idle" : "thinking";
}
