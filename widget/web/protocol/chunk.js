/** Imports the bundles that are fetched on first use. */

/**
 * How often the import of each bundle has failed, by the bundle's name.
 * @type {Record<string, number>}
 */
const failures = {};

/**
 * The address at which to import a bundle now. A browser remembers a failed import for as long as
 * the page lives, so after each failure the bundle gets a new query.
 * @param {string} name
 * @param {string} base The address of the bundle's folder, or of a file in that folder.
 */
export const chunkUrl = (name, base) =>
  new URL(failures[name] ? `${name}?${failures[name]}` : name, base).href;

/**
 * Imports a bundle. If that fails, the next call asks the network again.
 * @param {string} name
 * @param {string} base The address of the bundle's folder, or of a file in that folder.
 */
export function chunk(name, base) {
  return import(chunkUrl(name, base)).catch((error) => {
    failures[name] = (failures[name] ?? 0) + 1;
    throw error;
  });
}
