/** The actions on a conversation as a whole. `next.js` decides which action is due. */

import { newId } from "../../protocol/id.js";
import { userOf } from "../../protocol/identity.js";
import { isOpen } from "../../protocol/types.js";
import { report } from "./calls.js";
import { wantsNews } from "./next.js";
import { pause } from "./server.js";
import { isElsewhere, ownsTurn, since } from "./state.js";

/**
 * @typedef {import("./conversation.js").Conversation} Conversation
 * @typedef {(conversation: Conversation, signal: AbortSignal) => Promise<void>} Perform
 */

// How long the frame pauses between two polls while another tab has the turn.
const WATCHING_PAUSE_MS = 1000;
// This tab's own card could be answered in another tab, but that is rare, so the frame polls less
// often.
const ASKING_PAUSE_MS = 2000;
const LONGEST_PAUSE_MS = 30000;
// An abandoned turn stays open for ever, so polling slows down: each pause grows by this fraction
// of the time since the conversation last changed.
const SLOWING = 1 / 200;

/**
 * Sends the server the results that the page still holds.
 * @type {Perform}
 */
export async function deliver(conversation, signal) {
  const { state, page } = conversation;
  const results = await page.ask("undelivered", { token: state.token }, signal);
  for (const id in results) await report(conversation, id, results[id], signal);
  state.mayHaveResults = false;
}

/**
 * Fetches the conversation. If a user is signed in, the same request makes the server assign the
 * conversation to that user.
 * @type {Perform}
 */
export async function load(conversation, signal) {
  const { state } = conversation;
  const user = userOf(state.visitor.identity);
  await fetchSnapshot(conversation, signal);
  await takeOver(conversation, signal);
  state.user = user;
  // If the page named its user during these requests, the conversation must be fetched again.
  state.freshness = user === userOf(state.visitor.identity) ? "current" : "stale";
}

/**
 * Pauses, and then polls the server once to learn what another tab has done.
 * @type {Perform}
 */
export async function watch(conversation, signal) {
  const { state } = conversation;
  if (await takeOver(conversation, signal)) return;
  const shortest = ownsTurn(state) ? ASKING_PAUSE_MS : WATCHING_PAUSE_MS;
  const silence = Date.now() - state.changedAt;
  await pause(Math.min(shortest + silence * SLOWING, LONGEST_PAUSE_MS), signal);
  if (!signal.aborted && wantsNews(state)) await fetchSnapshot(conversation, signal);
}

/**
 * Stops the turn, and puts any unsent messages back into the message box.
 * @type {Perform}
 */
export async function stop(conversation, signal) {
  const { state, server } = conversation;
  if (state.token) {
    conversation.adopt(await server.json("conversation/stop", { since: since(state) }, signal));
  }
  state.wish = undefined;
  conversation.returnDrafts();
}

/**
 * Makes one AG-UI run, which carries the oldest draft if there is one.
 * @type {Perform}
 */
export async function run(conversation, signal) {
  const { state, server, page, site } = conversation;
  state.stream = undefined;
  await conversation.waitForPage(signal);
  // During that wait the page may have named its user, or found that it no longer knows the user.
  if (!state.visitor.knowsUser || state.freshness !== "current") return;
  const retry = state.wish === "retry";
  state.wish = undefined;
  if (!state.token) return state.drafts.length ? create(conversation, signal) : undefined;
  const { messages } = state.snapshot;
  const askedAt = messages.findLastIndex(({ role }) => role === "user");
  const asked = state.drafts[0] ?? messages[askedAt];
  const steps = state.drafts.length ? [] : messages.slice(askedAt + 1);
  const ended = steps.flatMap(({ calls = [] }) => calls).filter((call) => !isOpen(call));
  const input = {
    threadId: state.snapshot.id,
    runId: newId(),
    messages: state.drafts.slice(0, 1).map(({ id, text }) => ({ id, role: "user", content: text })),
    tools: await page.tools(),
    context: await page.context(site.pageContext, asked?.id, ended),
    forwardedProps: { retry, since: since(state), after: messages.at(-1)?.id },
  };
  await server.run(input, (event) => onEvent(conversation, event), signal);
  state.stream = undefined;
}

/**
 * Creates a conversation on the server.
 * @type {Perform}
 */
async function create(conversation, signal) {
  const { state, server, site } = conversation;
  const user = userOf(state.visitor.identity);
  const { token, snapshot } = await server.json("conversations", { site: site.key }, signal);
  // Meanwhile the page may have named a user who already has a conversation. Keep that one.
  if (state.token) return;
  Object.assign(state, { token, user });
  conversation.adopt(snapshot);
}

/**
 * Applies one event of a run's stream to the state.
 * @type {(conversation: Conversation, event: any) => void}
 */
function onEvent(conversation, { type, messageId, delta, snapshot, name, value }) {
  const { state, page } = conversation;
  if (type === "STATE_SNAPSHOT") return conversation.adopt(snapshot);
  if (type === "CUSTOM" && name === "warning") return page.tell("warn", { text: value });
  if (type === "RUN_STARTED") state.stream = undefined;
  else if (type === "TEXT_MESSAGE_START") {
    state.stream = { id: messageId, role: "assistant", text: "" };
  } else if (type === "TEXT_MESSAGE_CONTENT" && state.stream) state.stream.text += delta;
  else return;
  conversation.changed();
}

/**
 * Fetches the part of the conversation that the frame does not have yet.
 * @type {Perform}
 */
async function fetchSnapshot(conversation, signal) {
  const known = since(conversation.state);
  const path = known ? `conversation?${new URLSearchParams({ since: known })}` : "conversation";
  conversation.adopt(await conversation.server.json(path, undefined, signal));
}

/**
 * Takes over an open turn whose owning frame has gone, as happens after every page load. Resolves
 * to whether it asked the server for the turn.
 * @type {(conversation: Conversation, signal: AbortSignal) => Promise<boolean>}
 */
async function takeOver(conversation, signal) {
  const { state, server, page } = conversation;
  const from = state.snapshot.owner ?? null;
  if (!isElsewhere(state)) return false;
  if (from !== null && !(await page.ask("gone", { tab: from }, signal)).gone) return false;
  const body = { from, since: since(state) };
  conversation.adopt((await server.json("conversation/take", body, signal)).snapshot);
  return true;
}
