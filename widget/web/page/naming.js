/** Waits for the site's function that names the user. */

// A function that never answers must not hold up the chat for good.
const WAIT_MS = 10000;

/** @param {Promise<unknown> | undefined} naming */
export function named(naming) {
  return naming && Promise.race([naming, new Promise((resolve) => setTimeout(resolve, WAIT_MS))]);
}

/**
 * Has the site replace a token that the server turned down, unless it has just done so.
 * @param {import("../loader/core.js").Core} core
 * @param {string | undefined} refused
 */
export async function renew(core, refused) {
  await named(core.session.naming);
  if (core.session.identity === refused) await named(core.renew());
}
