/** Imports the bundles that are fetched on first use. */

/** @type {Record<string, number>} By address. */
const failures = {};

/**
 * The address at which to import a bundle now. A browser remembers a failed import for as long as
 * the page lives, so after each failure the bundle gets a new query.
 * @param {string} name
 * @param {string} base The address of a file beside it.
 */
export function chunkUrl(name, base) {
  const { href } = new URL(name, base);
  return failures[href] ? `${href}?${failures[href]}` : href;
}

/**
 * Imports a bundle. If that fails, the next call asks the network again.
 * @param {string} name
 * @param {string} base The address of a file beside it.
 */
export function chunk(name, base) {
  return import(chunkUrl(name, base)).catch((error) => {
    const { href } = new URL(name, base);
    failures[href] = (failures[href] ?? 0) + 1;
    throw error;
  });
}
