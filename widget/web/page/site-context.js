/** Gets what the site has given `setContext`, which may be a function. */

import { serialize } from "./host/serialize.js";

// A message goes without the context if the site's function takes longer than this.
const WAIT_MS = 5000;

/**
 * Resolves to the context as JSON.
 * @param {import("../loader/session.js").Session} session
 */
export async function siteContext({ context }) {
  if (typeof context === "function") return ask(context);
  return context === "null" ? undefined : context;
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
