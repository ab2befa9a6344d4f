/** Imports the bundles that are fetched on first use. */

/**
 * How often the import of each bundle has failed, by the bundle's address.
 * @type {Record<string, number>}
 */
const failures = {};

/**
 * The address at which to import a bundle now. A browser remembers a failed import for as long as
 * the page lives, so after each failure the bundle gets a new query.
 * @param {string} name
 * @param {string} base The address of the bundle's folder, or of a file in that folder.
 */
export function chunkUrl(name, base) {
  const { href } = new URL(name, base);
  return failures[href] ? `${href}?${failures[href]}` : href;
}

/**
 * Imports a bundle. If that fails, the next call asks the network again.
 * @param {string} name
 * @param {string} base The address of the bundle's folder, or of a file in that folder.
 */
export function chunk(name, base) {
  return import(chunkUrl(name, base)).catch((error) => {
    const { href } = new URL(name, base);
    failures[href] = (failures[href] ?? 0) + 1;
    throw error;
  });
}
