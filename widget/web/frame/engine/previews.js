/** Asks the page about a card: for its preview, to check its edit, and to keep its receipt. */

import { canonical, parseExact } from "../../protocol/json.js";
import { post } from "./calls.js";
import { argumentsOn, isModelsOwn, reveal, takePreview, wantedPreviews } from "./cards.js";
import { pause } from "./server.js";
import { ownsTurn } from "./state.js";

/**
 * @typedef {import("./cards.js").Card} Card
 * @typedef {import("./conversation.js").Conversation} Conversation
 * @typedef {import("../../protocol/types.js").Previewed} Previewed
 * @typedef {import("../../protocol/types.js").Preview} Preview
 *
 * @typedef {object} Receipt What was on a card when the visitor answered it.
 * @property {Preview} [preview] There is none if it could not be made, or had not come yet.
 * @property {Record<string, unknown>} arguments
 * @property {boolean} allowed
 */

// While the visitor types, a preview waits for a pause of this length.
const TYPING_MS = 250;
// A new card stays hidden for this long, so that a quick refusal shows no card at all.
const REVEAL_MS = 500;

/**
 * Gets the preview for the arguments on a card. If the card changes, the conversation aborts this
 * action and starts another.
 * @type {(conversation: Conversation, signal: AbortSignal, lane: string) => Promise<void>}
 */
export async function preview(conversation, signal, lane) {
  const { state } = conversation;
  const card = wantedPreviews(state).get(lane);
  if (!card) return;
  const { id, call, revision } = card;
  const asked = askedBy(card);
  const revealing = setTimeout(() => {
    reveal(card);
    conversation.changed();
  }, REVEAL_MS);
  /** @type {Previewed} */
  let previewed;
  try {
    if (card.edited) await pause(TYPING_MS, signal);
    await conversation.waitForPage(signal, call);
    // A `confirm` function gets only arguments that the handler could get.
    const hasForm = card.edited || call.approval?.form?.asks.length;
    const problems = hasForm ? await checkEdit(conversation, card, signal) : [];
    previewed = problems.length
      ? { problems }
      : await conversation.page.ask("preview", asked, signal);
  } finally {
    clearTimeout(revealing);
  }
  // Only the tab that owns the turn may fail a call. In any other, the card shows the refusal.
  if (previewed.refusal && isModelsOwn(card) && ownsTurn(state)) {
    if (await post(conversation, id, "refuse", previewed.refusal, signal)) return;
  }
  takePreview(card, revision, previewed);
}

/**
 * Resolves to what the tool would refuse of the arguments that are on a card now.
 * @type {(conversation: Conversation, card: Card, signal: AbortSignal) =>
 *   Promise<import("../../protocol/types.js").Problem[]>}
 */
export async function checkEdit(conversation, card, signal) {
  const asked = askedBy(card);
  await conversation.waitForPage(signal, card.call);
  return (await conversation.page.ask("check", asked, signal)).problems;
}

/** @param {Card} card */
function askedBy(card) {
  return { id: card.id, name: card.call.name, arguments: argumentsOn(card), files: card.files };
}

/**
 * Has the page store the preview of a card that was just answered, beside its displays. A card
 * without a preview needs nothing stored, since the server has its question.
 * @type {(conversation: Conversation, card: Card) => void}
 */
export function keepReceipt({ page, state }, card) {
  if (!card.call.approval?.preview) return;
  const preview = card.previewed?.preview;
  const json = JSON.stringify({ preview, arguments: argumentsOn(card), allowed: card.allowed });
  page.tell("receipt", { conversation: state.snapshot.id, callId: card.id, json });
}

/**
 * Returns the stored receipt of a call, if this browser has one that tells what really happened.
 * Another device may have answered first, with another choice or other arguments.
 * @param {Conversation} conversation
 * @param {string} callId
 * @param {Omit<Receipt, "preview">} happened
 * @returns {Promise<Receipt | undefined>}
 */
export async function readReceipt({ page }, callId, happened) {
  const json = await page.display({ callId, index: "receipt" });
  /** @type {Receipt | undefined} */
  const receipt = json && parseExact(json);
  return receipt && tellsOf(receipt, happened) ? receipt : undefined;
}

/**
 * The server never hears of an edit that was declined, so only an Allow's arguments must agree.
 * @type {(receipt: Receipt, happened: Omit<Receipt, "preview">) => boolean}
 */
export const tellsOf = (receipt, { allowed, arguments: args }) =>
  receipt.allowed === allowed && (!allowed || canonical(receipt.arguments) === canonical(args));
