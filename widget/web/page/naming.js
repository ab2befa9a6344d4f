/** Waits for the site's function that returns an identity token. */

// A function that never answers must not hold up the chat for good.
const WAIT_MS = 10000;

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
