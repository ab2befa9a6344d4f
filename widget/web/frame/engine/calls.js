/** The actions on one call: its card, its claim, its handler and its result. */

import { openCard, turnDown } from "./cards.js";
import { openCalls, ownsTurn, since } from "./state.js";

/**
 * @typedef {import("./conversation.js").Conversation} Conversation
 * @typedef {import("../../protocol/types.js").CallView} CallView
 * @typedef {(conversation: Conversation, signal: AbortSignal, id: string) => Promise<void>} Perform
 */

// The page keeps a handler's time itself. This is for a page that has stopped answering.
const GRACE_MS = 10000;
// The server will never take such a result, so the page need not keep it.
const UNDELIVERABLE = ["no_call", "not_claimed", "too_large", "bad_request"];

/** @type {(conversation: Conversation, id: string) => CallView | undefined} */
const openCall = ({ state }, id) => openCalls(state).find((call) => call.id === id);

/** @type {Perform} Shows a card, unless the page can tell that the call would fail. */
export async function ask(conversation, signal, id) {
  const { state, page } = conversation;
  const call = openCall(conversation, id);
  if (call && !call.byAgent && ownsTurn(state)) {
    const asked = { id, name: call.name, arguments: call.arguments };
    const { refusal } = await page.ask("vet", asked, signal);
    if (refusal) return void (await post(conversation, id, "refuse", refusal, signal));
  }
  const stillOpen = openCall(conversation, id);
  if (stillOpen) openCard(state, stillOpen);
}

/** @type {Perform} */
export async function decline(conversation, signal, id) {
  await post(conversation, id, "decline", {}, signal);
  conversation.state.cards.delete(id);
}

/** @type {Perform} */
export async function abandon(conversation, signal, id) {
  await post(conversation, id, "abandon", {}, signal);
}

/** @type {Perform} Asks the server for leave to start the call, and runs it if that is given. */
export async function claim(conversation, signal, id) {
  const { state } = conversation;
  await conversation.waitForPage(signal, openCall(conversation, id));
  if (!state.visitor.knowsUser) return;
  const card = state.cards.get(id)?.allowed ? state.cards.get(id) : undefined;
  // The Allow may have been withdrawn during the wait.
  if (!card && openCall(conversation, id)?.state === "awaiting_approval") return;
  const body = {
    claimant: conversation.claimant,
    approved: card?.allowed,
    arguments: JSON.stringify(card?.edited),
  };
  state.unstarted.add(id);
  /** @type {string | undefined} */
  let refused;
  const accepted = await post(conversation, id, "claim", body, signal).catch((error) => {
    if (!card || error.code !== "bad_arguments") throw error;
    refused = error.message;
  });
  state.unstarted.delete(id);
  if (card && !accepted) turnDown(state, card, refused);
  else state.cards.delete(id);
  // The handler gets the arguments that the server has stored. An agent runs its own call itself,
  // in the next run.
  const claimed = accepted && openCall(conversation, id);
  if (claimed && !claimed.byAgent) await runHandler(conversation, claimed, card?.files, signal);
}

/**
 * @param {Conversation} conversation
 * @param {CallView} call
 * @param {import("../../protocol/types.js").Files | undefined} files
 * @param {AbortSignal} signal
 */
async function runHandler(conversation, call, files, signal) {
  const { state, page, events } = conversation;
  const { id } = call;
  /** @param {string} text */
  const onProgress = (text) => {
    state.progress.set(id, text);
    conversation.changed();
  };
  const deliverLater = () => {
    state.mayHaveResults = true;
    conversation.drive();
  };
  events.started(call);
  const where = { token: state.token, id: state.snapshot.id };
  const answered = page.call(call, where, { signal, files, onProgress });
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;
  const silence = new Promise((end) => (timer = setTimeout(end, call.timeout * 1000 + GRACE_MS)));
  const result = await Promise.race([answered, silence]).catch(() => undefined);
  clearTimeout(timer);
  state.progress.delete(id);
  signal.throwIfAborted();
  if (!result) {
    // A result that comes after all is still worth recording.
    answered.then(deliverLater, () => {});
    return abandon(conversation, signal, id);
  }
  events.returned(id, result);
  await report(conversation, id, result, signal).catch((error) => {
    state.mayHaveResults = true;
    throw error;
  });
}

/**
 * @type {(conversation: Conversation, id: string, result: object, signal: AbortSignal) =>
 *   Promise<void>}
 */
export async function report(conversation, id, result, signal) {
  await post(conversation, id, "result", result, signal).catch((error) => {
    if (!UNDELIVERABLE.includes(error.code)) throw error;
  });
  conversation.page.tell("delivered", { id });
}

/**
 * @param {Conversation} conversation
 * @param {string} id
 * @param {"claim" | "decline" | "refuse" | "abandon" | "result"} route
 * @param {object} body
 * @param {AbortSignal} signal
 * @returns {Promise<boolean>} Whether the server accepted it.
 */
export async function post(conversation, id, route, body, signal) {
  const { server, state } = conversation;
  const answer = await server.json(
    `calls/${id}/${route}`,
    { ...body, since: since(state) },
    signal,
  );
  conversation.adopt(answer.snapshot);
  return answer.accepted;
}
