/**
 * Gets a call's preview from its provider: what a card asks and shows before the call may run.
 *
 * A provider that makes previews sets the option `preview` on those tools, and has a `preview`
 * method. That is a read, so it waits for no write. Only a refusal may leave the browser.
 */

import { timeout } from "../../../../sdk/pagehand/_contract/rules.json";
import { timer } from "./queue.js";

/** @typedef {import("../../protocol/types.js").Previewed} Previewed */

// Python keeps a preview's time itself, and logs where it was stuck. The host waits this much
// longer, so that its own deadline only ends a preview whose provider has not.
const GRACE_MS = 250;

/**
 * Never rejects: whatever goes wrong is a `fault`, which is also logged for the site's developer.
 * @param {import("./host.js").Host} host
 * @param {import("./host.js").Asked} call
 * @returns {Promise<Previewed>}
 */
export async function previewOf(host, call) {
  /** @type {Previewed} */
  const answer = await attempt(host, call).catch((error) => ({ fault: `${error}` }));
  if (call.signal?.aborted || call.session.signal.aborted) return { fault: "It was cancelled." };
  if (answer.fault) console.error('Pagehand: tool "%s" has no preview.', call.name, answer.fault);
  return answer;
}

/** @type {typeof previewOf} */
async function attempt(host, call) {
  const { name, session, signal } = call;
  await host.prepare(name, call.onProgress);
  const tool = await host.find(name);
  const provider = tool && host.providers[tool.language];
  if (!tool?.options.preview || !provider?.preview) {
    return { fault: "This page does not have the tool, or the tool has changed." };
  }
  // A preview reads with whatever login the browser has at this moment.
  if (session.signal.aborted || !session.knowsUser) return { fault: "The user has changed." };

  const settings = { ...host.settings, ...call.settings };
  const seconds = tool.options.timeout ?? settings.timeout ?? timeout;
  const deadline = new AbortController();
  const stopTimer = timer(
    () => deadline.abort(new Error(`The preview timed out after ${seconds} s.`)),
    seconds * 1000 + GRACE_MS,
  );
  const ended = AbortSignal.any([deadline.signal, session.signal, signal ?? session.signal]);
  /** @type {Promise<never>} */
  const abandoned = new Promise((_, reject) => (ended.onabort = () => reject(ended.reason)));
  try {
    ended.throwIfAborted();
    return await Promise.race([provider.preview({ ...call, signal: ended }, settings), abandoned]);
  } finally {
    ended.onabort = null;
    stopTimer();
  }
}
