/**
 * What the frame does next, decided from its state alone.
 *
 * The server's snapshot is the truth. A new turn, a page load, a cut stream and a restarted server
 * therefore all take the same path. `actions.js` and `calls.js` carry the actions out.
 */

import { wantedPreviews } from "./cards.js";
import {
  cardOnShow,
  isActive,
  isElsewhere,
  isFree,
  nextInLine,
  openCalls,
  ownsTurn,
  REQUEST,
  WATCH,
  writesElsewhere,
} from "./state.js";

/**
 * @typedef {import("./state.js").State} State
 * @typedef {"deliver" | "load" | "stop" | "run" | "watch"} ConversationAction
 * @typedef {"ask" | "preview" | "decline" | "claim" | "abandon"} CallAction
 * @typedef {{kind: ConversationAction | CallAction, lane: string}} Action A lane runs one action at
 *   a time. `state.js` names the lanes.
 */

/**
 * Returns the next action to start, if any. The conversation calls this function again whenever an
 * action has started or ended.
 * @param {State} state
 * @returns {Action | undefined}
 */
export function next(state) {
  if (state.problem || state.tasks.has(REQUEST)) return;
  // Deliver results first, because any other action could end their calls as `unknown`.
  if (state.mayHaveResults) return { kind: "deliver", lane: REQUEST };
  if (state.freshness !== "current") return { kind: "load", lane: REQUEST };
  if (state.wish === "stop") return { kind: "stop", lane: REQUEST };
  // Tools act with the browser's login, so nothing runs until the page knows whose login that is.
  if (!state.visitor.knowsUser) return;
  // A call starts only where the visitor can see it.
  const forCall = state.isShown ? nextForCall(state) : undefined;
  return forCall ?? nextRun(state) ?? nextWatch(state);
}

/** @type {(state: State) => Action | undefined} */
function nextForCall(state) {
  const { cards, tasks, drafts, wish } = state;
  const inLine = nextInLine(state);
  const waiting = openCalls(state).filter(
    (call) => call.state === "awaiting_approval" && !tasks.has(call.id),
  );
  // Any tab may answer a card, and takes the turn by doing so. An Allow waits until the calls
  // before it have ended, since writes run in order.
  for (const call of waiting) {
    const allowed = cards.get(call.id)?.allowed;
    if (allowed === false) return { kind: "decline", lane: call.id };
    if (allowed && call === inLine) return { kind: "claim", lane: call.id };
  }
  // A new message will end the open calls, so no call starts while a message or a button press
  // waits.
  if (drafts.length || wish) return;
  const unasked = waiting.find(({ id }) => !cards.has(id));
  if (unasked) return { kind: "ask", lane: unasked.id };
  const lane = [...wantedPreviews(state).keys()].find((lane) => !tasks.has(lane));
  if (lane) return { kind: "preview", lane };
  if (!ownsTurn(state)) return;
  const call = openCalls(state).find(
    (call) =>
      (call === inLine || isFree(call)) &&
      call.state !== "awaiting_approval" &&
      !tasks.has(call.id),
  );
  if (!call) return;
  // A claimed write may already have run, and must never run twice. It is abandoned unless this
  // frame knows that it has not started.
  const isLost = call.state === "claimed" && !call.readOnly && !state.unstarted.has(call.id);
  return { kind: isLost ? "abandon" : "claim", lane: call.id };
}

/** @type {(state: State) => Action | undefined} */
function nextRun(state) {
  if (isActive(state) || writesElsewhere(state)) return;
  const resumes = ownsTurn(state) && !openCalls(state).length;
  if (state.drafts.length || state.wish || resumes) return { kind: "run", lane: REQUEST };
}

/** @type {(state: State) => Action | undefined} */
function nextWatch(state) {
  if (!state.tasks.has(WATCH) && wantsNews(state)) return { kind: "watch", lane: WATCH };
}

/**
 * Whether the frame should poll, because another tab may move the conversation on.
 * @param {State} state
 */
export const wantsNews = (state) =>
  (state.isShown || state.drafts.length > 0) && (isElsewhere(state) || !!cardOnShow(state));
