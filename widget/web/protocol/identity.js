/**
 * Whom an identity token names. Only the server can tell whether it is true; the browser needs it to
 * know a renewed token from another user's.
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
