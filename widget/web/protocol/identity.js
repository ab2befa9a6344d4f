/** Reads the identity tokens with which a site names its signed-in user. */

/**
 * Returns the user that an identity token names, without verifying the token: only the server can
 * do that. The browser needs the name to tell a renewed token from another user's token.
 * @param {string | undefined} identity
 * @returns {string} Empty for an anonymous visitor.
 */
export function userOf(identity) {
  if (!identity) return "";
  try {
    const claims = identity.split(".")[1].replaceAll("-", "+").replaceAll("_", "/");
    return String(JSON.parse(atob(claims)).sub);
  } catch {
    return identity;
  }
}
