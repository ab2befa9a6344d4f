/**
 * Whether an origin is among a config's, where `*.` stands for subdomains of any depth.
 * @param {string} origin
 * @param {string[]} allowed
 */
export function isAmong(origin, allowed) {
  // Anything but an origin could end as one does, with a path or a query.
  if (!URL.canParse(origin) || new URL(origin).origin !== origin) return false;
  return allowed.some((entry) => {
    const [scheme, domain] = entry.split("*");
    return domain ? origin.startsWith(scheme) && origin.endsWith(domain) : origin === entry;
  });
}
