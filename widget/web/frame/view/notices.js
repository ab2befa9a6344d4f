/** Chooses the notice and the waiting text that show below the log. */

import { isOpen } from "../../protocol/types.js";
import { cardOnShow, isActive, isWatching, statusOf, writesElsewhere } from "../engine/state.js";
import { strings } from "./strings.js";

/**
 * @typedef {import("../engine/state.js").State} State
 * @typedef {object} Notice
 * @property {string} text
 * @property {boolean} [calm] Whether the notice is information, and not an error.
 * @property {"retry" | "retryPython" | "reload"} [action] What the notice's button does, if it has
 *   one.
 * @property {string} [label] The button's label, if it is not Retry.
 */

// Retrying cannot cure these problems, so their notices have no button.
const FINAL = ["message_too_long", "too_many_steps", "ended", "ended_unrun"];

/**
 * Returns the most pressing notice, if there is any.
 * @param {State} state
 * @param {{pythonFailed?: boolean, signedOut: boolean}} page
 * @returns {Notice | undefined}
 */
export function noticeOf(state, { pythonFailed, signedOut }) {
  if (!state.visitor.knowsUser) {
    return { text: strings.user_changed, calm: true, action: "reload", label: strings.reload };
  }
  const ofTurn = turnNotice(state);
  if (ofTurn) return ofTurn;
  if (state.replaced) return { text: strings.replaced, calm: true };
  if (pythonFailed) return { text: strings.error_python, action: "retryPython" };
  if (signedOut) return { text: strings.error_no_identity, calm: true };
}

/** @type {(state: State) => Notice | undefined} */
function turnNotice(state) {
  const { problem, snapshot } = state;
  const ending = snapshot.messages.at(-1)?.ending;
  const isAtRest = !isActive(state);
  if (isAtRest && ending === "interrupted" && (!problem || problem === "model")) {
    return { text: strings.interrupted, action: "retry" };
  }
  if (problem) {
    const text = strings[`error_${problem}`] ?? strings.error;
    return { text, action: FINAL.includes(problem) ? undefined : "retry" };
  }
  if (isWatching(state) && !cardOnShow(state)) {
    const action = writesElsewhere(state) ? undefined : "retry";
    return { text: strings.watching, calm: true, action, label: strings.continue };
  }
  if (!isAtRest) return;
  if (snapshot.turn === "failed") return { text: strings.error, action: "retry" };
  if (snapshot.turn === "stopped") return { text: strings.stopped, calm: true, action: "retry" };
  if (ending === "cut") {
    return { text: strings.unfinished, calm: true, action: "retry", label: strings.continue };
  }
}

/**
 * The text that says what the chat is waiting for, or "".
 * @param {State} state
 */
export function waitingText(state) {
  if (state.reconnecting) return strings.reconnecting;
  if (state.preparing !== undefined) return `${strings.preparing} ${state.preparing}`.trim();
  const isCalling = state.snapshot.messages.at(-1)?.calls?.some(isOpen);
  return statusOf(state) === "thinking" && !isCalling ? strings.thinking : "";
}
