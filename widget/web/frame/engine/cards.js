/**
 * The one owner of the cards: what each holds, which preview belongs to it, and whether it may be
 * allowed. These functions do no I/O, and nothing else changes a card.
 *
 * A preview must never be allowed with other arguments than it was made for. Three rules see to it:
 *
 * 1. Each change of a card's arguments or files drops its preview, and raises its `revision`.
 * 2. A preview is taken only for the revision that it was asked for.
 * 3. Allow names the preview that the visitor was shown, and counts only if that is the card's.
 *    From then on the card cannot change.
 *
 * Cards live in one frame's memory, so each page load and each device makes its own previews.
 */

import { newId } from "../../protocol/id.js";
import { canonical } from "../../protocol/json.js";
import { cardsOnShow, isFree, openCalls } from "./state.js";

/**
 * @typedef {import("../../protocol/types.js").CallView} CallView
 * @typedef {import("../../protocol/types.js").Files} Files
 * @typedef {import("../../protocol/types.js").Previewed} Previewed
 * @typedef {import("./state.js").State} State
 *
 * @typedef {object} Card The approval card of one call.
 * @property {string} id The call's id.
 * @property {string} key Changes each time that the visitor is asked about the call.
 * @property {CallView} call As the latest snapshot has it.
 * @property {number} revision Rises with each change of `edited` or `files`.
 * @property {Record<string, unknown>} [edited] The arguments in the card's form, once it is open.
 * @property {Files} files The files that the visitor has chosen.
 * @property {boolean} lacksFile Whether a file is still to be chosen, or still being read.
 * @property {Previewed} [previewed] The page's answer for this revision.
 * @property {boolean} isHidden A card waits a moment for its first preview, which may refuse it.
 * @property {boolean} [allowed] The visitor's answer, until the server has it.
 * @property {number} [setbacks] Set if the answer came from "Allow all": how many earlier calls of
 *   the step had gone wrong by then.
 * @property {string} [refused] Why the server rejected the last edited arguments.
 * @property {boolean} [hint] Whether to point to the Allow button, after the visitor typed "yes".
 *
 * @typedef {object} Answer A press of Allow, Decline or "Allow all".
 * @property {boolean} allowed
 * @property {Previewed} [seen] The preview that was drawn on the card at that moment.
 * @property {boolean} [withAll] Whether it was "Allow all".
 */

/**
 * Gives a call that awaits approval its card.
 * @type {(state: State, call: CallView) => void}
 */
export function openCard(state, call) {
  const { id, approval } = call;
  const lacksFile = !!approval?.files?.some(({ required }) => required);
  /** @type {Card} */
  const card = { id, key: newId(), call, revision: 0, files: {}, lacksFile, isHidden: false };
  card.isHidden = awaitsPreview(card) && isModelsOwn(card);
  state.cards.set(id, card);
}

/**
 * The arguments that Allow would approve.
 * @param {Card} card
 */
export const argumentsOn = (card) => card.edited ?? card.call.arguments;

/**
 * Records what the card's form or its file inputs now hold, and returns whether that is new.
 * @param {Card} card
 * @param {Partial<Pick<Card, "edited" | "files" | "lacksFile">>} change
 */
export function changeCard(card, change) {
  if (card.allowed !== undefined) return false;
  const before = { ...card };
  Object.assign(card, change);
  const fileNames = Object.keys({ ...before.files, ...card.files });
  const isSame =
    canonical(argumentsOn(before)) === canonical(argumentsOn(card)) &&
    fileNames.every((name) => before.files[name] === card.files[name]) &&
    before.lacksFile === card.lacksFile;
  if (isSame) return false;
  card.revision++;
  card.previewed = undefined;
  return true;
}

/**
 * Whether the page has yet to answer for the arguments on the card.
 * @param {Card} card
 */
export const awaitsPreview = (card) =>
  !!card.call.approval?.preview && !card.previewed && !card.lacksFile;

/**
 * Whether the visitor has no part in the card's arguments. Only then does a preview's refusal fail
 * the call: otherwise the visitor can put it right, and its message may quote their edit or file.
 * @param {Card} card
 */
export const isModelsOwn = ({ edited, call: { approval } }) =>
  !edited && !approval?.files?.length && !approval?.form?.asks.length;

/**
 * Puts the page's answer on the card, unless the card has changed since the page was asked.
 * @type {(card: Card, revision: number, previewed: Previewed) => void}
 */
export function takePreview(card, revision, previewed) {
  if (revision !== card.revision || card.allowed !== undefined) return;
  card.previewed = previewed;
  card.isHidden = false;
}

/**
 * Shows a card whose first preview is slow.
 * @param {Card} card
 */
export function reveal(card) {
  card.isHidden = false;
}

/**
 * The previews that should be under way, by the lane in which each runs. A lane is named for one
 * revision, so a preview of arguments that have since changed is no longer among them.
 * @param {State} state
 * @returns {Map<string, Card>}
 */
export function wantedPreviews({ cards, drafts, wish }) {
  const wanted = [...cards.values()].filter(
    (card) =>
      card.call.state === "awaiting_approval" && card.allowed === undefined && awaitsPreview(card),
  );
  // A new message or a press of Stop is about to end the calls.
  if (drafts.length || wish) return new Map();
  return new Map(wanted.map((card) => [`${PREVIEW_LANE} ${card.id} ${card.revision}`, card]));
}

/** The name of each lane of `wantedPreviews` starts with this. */
export const PREVIEW_LANE = "preview";

/**
 * Whether the preview says that the action is dangerous, or could not be made.
 * @param {Card} card
 */
export const isDangerous = ({ previewed }) => !!previewed && (previewed.preview?.danger ?? true);

/** @param {Card} card */
export const canAllow = (card) =>
  !card.lacksFile && !awaitsPreview(card) && !card.previewed?.problems;

/**
 * Whether "Allow all" covers the card. A call that may repeat a write is dangerous too, and a card
 * that asks for missing arguments has not been filled in.
 * @param {Card} card
 */
export function goesWithAll(card) {
  const { repeat, form } = card.call.approval ?? {};
  return canAllow(card) && !isDangerous(card) && !repeat && !form?.asks.length;
}

/**
 * Records the visitor's answer, and returns whether it counts.
 * @type {(state: State, card: Card, answer: Answer) => boolean}
 */
export function answerCard(state, card, { allowed, seen, withAll }) {
  if (!cardsOnShow(state).includes(card)) return false;
  if (allowed && !(canAllow(card) && seen === card.previewed)) return false;
  if (withAll && !goesWithAll(card)) return false;
  card.allowed = allowed;
  card.setbacks = withAll ? setbacksBefore(state, card) : undefined;
  return true;
}

/**
 * Makes the first card point to its Allow button, and returns whether there was one.
 * @param {State} state
 */
export function pointToAllow(state) {
  const [card] = cardsOnShow(state);
  if (card) card.hint = true;
  return !!card;
}

/**
 * Ends a card's Allow, which the server has not taken, and with it the rest of an "Allow all".
 * @param {State} state
 * @param {Card} card
 * @param {string} [refused] What is wrong with its arguments. With this, the card asks again.
 */
export function turnDown(state, card, refused) {
  for (const other of state.cards.values()) if (other.setbacks !== undefined) askAgain(other);
  askAgain(card);
  if (refused) card.refused = refused;
  else state.cards.delete(card.id);
}

/**
 * Drops the cards whose answers are not being sent. An Allow that is still waiting must not take
 * effect later, after the visitor has moved on.
 * @param {State} state
 */
export function withdrawCards({ cards, tasks }) {
  for (const id of cards.keys()) if (!tasks.has(id)) cards.delete(id);
}

/**
 * Brings the cards in line with a new snapshot.
 * @param {State} state
 */
export function followSnapshot(state) {
  const calls = openCalls(state);
  for (const card of state.cards.values()) {
    const call = calls.find(({ id }) => id === card.id);
    if (!call) {
      state.cards.delete(card.id);
      continue;
    }
    // "Allow all" stops at the first write that does not succeed.
    const isStopped = card.setbacks !== undefined && setbacksBefore(state, card) > card.setbacks;
    // The visitor allowed the call without knowing that it may repeat a write.
    const hasNewWarning = call.approval?.repeat && !card.call.approval?.repeat;
    card.call = call;
    const isWaiting = card.allowed && call.state === "awaiting_approval";
    if (isWaiting && (isStopped || hasNewWarning)) askAgain(card);
  }
}

/** @param {Card} card */
function askAgain(card) {
  card.allowed = card.setbacks = undefined;
  card.key = newId();
}

/**
 * How many of the calls that run before this card's have gone wrong. A call that the visitor
 * declined has not: they chose to leave it out.
 * @type {(state: State, card: Card) => number}
 */
function setbacksBefore({ snapshot }, card) {
  const calls = snapshot.messages.at(-1)?.calls ?? [];
  const position = calls.findIndex(({ id }) => id === card.id);
  const wentWrong = ["failed", "unknown", "cancelled", "expired"];
  return calls.slice(0, position).filter((call) => !isFree(call) && wentWrong.includes(call.state))
    .length;
}
