/** Gets what the site has given `setContext`, which may be a function. */

import { serialize } from "./host/serialize.js";

// A message goes without the context if the site's function takes longer than this.
const WAIT_MS = 5000;

/**
 * The answer that each session's function last gave, and for which message.
 * @type {WeakMap<object, {source: unknown, messageId: string, json: Promise<string | undefined>}>}
 */
const answers = new WeakMap();

/**
 * Resolves to the context as JSON. A function is called once for a message, however many runs its
 * turn takes.
 * @param {import("../loader/session.js").Session} session
 * @param {string} messageId
 */
export async function siteContext(session, messageId) {
  const source = session.context;
  if (typeof source !== "function") return source === "null" ? undefined : source;
  let answer = answers.get(session);
  if (answer?.source !== source || answer.messageId !== messageId) {
    answers.set(session, (answer = { source, messageId, json: ask(source) }));
  }
  return answer.json;
}

/** @param {() => unknown} source */
async function ask(source) {
  const tooLate = new Promise((_, reject) =>
    setTimeout(reject, WAIT_MS, new Error(`It did not answer within ${WAIT_MS / 1000} s.`)),
  );
  try {
    const value = await Promise.race([tooLate, (async () => source())()]);
    return value == null ? undefined : serialize(value);
  } catch (error) {
    console.error("Pagehand: the context's function failed, so the message goes without.", error);
  }
}
