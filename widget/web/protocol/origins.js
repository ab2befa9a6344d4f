/** Matches an origin against the origins that a site's config allows. */

/**
 * Whether an origin is in the allowed list, where `*.` stands for subdomains of any depth.
 * @param {string} origin
 * @param {string[]} allowed
 */
export function isAmong(origin, allowed) {
  // Refuse anything but a bare origin. A URL's path or query could end with an allowed domain.
  if (!URL.canParse(origin) || new URL(origin).origin !== origin) return false;
  return allowed.some((entry) => {
    const [scheme, domain] = entry.split("*");
    return domain ? origin.startsWith(scheme) && origin.endsWith(domain) : origin === entry;
  });
}
