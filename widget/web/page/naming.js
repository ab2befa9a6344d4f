/** Waits for the page to name its user, as the site's function for identity tokens does. */

// A function that never answers must not hold up the chat for good.
const WAIT_MS = 10000;

/**
 * Whether the browser has a signed-in user whom this page has yet to name.
 * @param {import("../loader/session.js").Session} session
 */
export const awaitsName = (session) =>
  !session.identity && !!(session.era.user || session.read().user);

/**
 * Waits for a call of that function, if there is one, but no longer than `WAIT_MS`.
 * @param {Promise<unknown> | undefined} naming
 */
export function named(naming) {
  return naming && Promise.race([naming, new Promise((resolve) => setTimeout(resolve, WAIT_MS))]);
}

/**
 * Asks the site to replace a token that the server refused, unless the site has just replaced it.
 * @param {import("../loader/core.js").Core} core
 * @param {string | undefined} refused
 */
export async function renew(core, refused) {
  await named(core.session.naming);
  if (core.session.identity === refused) await named(core.renew());
}
