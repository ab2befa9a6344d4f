/** The actions on a conversation as a whole. `next.js` says which is due. */

import { newId } from "../../protocol/id.js";
import { userOf } from "../../protocol/identity.js";
import { report } from "./calls.js";
import { wantsNews } from "./next.js";
import { pause } from "./server.js";
import { isElsewhere, ownsTurn, since } from "./state.js";

/**
 * @typedef {import("./conversation.js").Conversation} Conversation
 * @typedef {(conversation: Conversation, signal: AbortSignal) => Promise<void>} Perform
 */

const WATCHING_PAUSE_MS = 1000;
// Most cards are answered in the tab that asked, so that one need not look as often.
const ASKING_PAUSE_MS = 2000;
const LONGEST_PAUSE_MS = 30000;
// A turn that was left for good stays open, so each pause grows by this share of the silence.
const SLOWING = 1 / 200;

/** @type {Perform} Sends the results that the page holds. */
export async function deliver(conversation, signal) {
  const { state, page } = conversation;
  const results = await page.ask("undelivered", { token: state.token }, signal);
  for (const id in results) await report(conversation, id, results[id], signal);
  state.mayHaveResults = false;
}

/** @type {Perform} Asking for a conversation also makes it the signed-in user's on the server. */
export async function load(conversation, signal) {
  const { state } = conversation;
  const user = userOf(state.visitor.identity);
  await look(conversation, signal);
  await takeOver(conversation, signal);
  state.user = user;
  // The page may have named its user in the meantime.
  state.freshness = user === userOf(state.visitor.identity) ? "current" : "stale";
}

/** @type {Perform} Waits for news of what another tab does. */
export async function watch(conversation, signal) {
  const { state } = conversation;
  if (await takeOver(conversation, signal)) return;
  const shortest = ownsTurn(state) ? ASKING_PAUSE_MS : WATCHING_PAUSE_MS;
  const silence = Date.now() - state.changedAt;
  await pause(Math.min(shortest + silence * SLOWING, LONGEST_PAUSE_MS), signal);
  if (!signal.aborted && wantsNews(state)) await look(conversation, signal);
}

/** @type {Perform} */
export async function stop(conversation, signal) {
  const { state, server } = conversation;
  if (state.token) {
    conversation.adopt(await server.json("conversation/stop", { since: since(state) }, signal));
  }
  state.wish = undefined;
  conversation.returnDrafts();
}

/** @type {Perform} One AG-UI run, with the oldest draft if there is one. */
export async function run(conversation, signal) {
  const { state, server, page, site } = conversation;
  state.stream = undefined;
  await conversation.waitForPage(signal);
  // While it got ready, the page may have named its user, or found that it does not know them.
  if (!state.visitor.knowsUser || state.freshness !== "current") return;
  const retry = state.wish === "retry";
  state.wish = undefined;
  if (!state.token) return state.drafts.length ? create(conversation, signal) : undefined;
  const input = {
    threadId: state.snapshot.id,
    runId: newId(),
    messages: state.drafts.slice(0, 1).map(({ id, text }) => ({ id, role: "user", content: text })),
    tools: await page.tools(),
    context: await page.context(site.pageContext),
    forwardedProps: { retry, since: since(state), after: state.snapshot.messages.at(-1)?.id },
  };
  await server.run(input, (event) => onEvent(conversation, event), signal);
  state.stream = undefined;
}

/** @type {Perform} */
async function create(conversation, signal) {
  const { state, server, site } = conversation;
  const user = userOf(state.visitor.identity);
  const { token, snapshot } = await server.json("conversations", { site: site.key }, signal);
  // A user who has just been named goes on with the conversation that they had.
  if (state.token) return;
  Object.assign(state, { token, user });
  conversation.adopt(snapshot);
}

/** @type {(conversation: Conversation, event: any) => void} */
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

/** @type {Perform} */
async function look(conversation, signal) {
  const known = since(conversation.state);
  const path = known ? `conversation?${new URLSearchParams({ since: known })}` : "conversation";
  conversation.adopt(await conversation.server.json(path, undefined, signal));
}

/**
 * Takes an open turn whose owner has gone, as it has after every page load.
 * @type {(conversation: Conversation, signal: AbortSignal) => Promise<boolean>} Whether it tried.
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
