/**
 * The names of what the chat keeps in the site's IndexedDB. `page/displays/store.js` and
 * `static/store.js` fill these databases. The loader and `tidy.js` empty them, with the chat closed.
 */

export const DISPLAYS = "pagehand-user";
export const DISPLAY_AGE_MS = 24 * 3600 * 1000;

/** @param {string} folder The address of a static export. Two exports on one origin keep apart. */
export const staticDatabase = (folder) => `pagehand:${new URL(folder).pathname}`;

/** @param {string} base The assistant's address. */
export function deleteDatabases(base) {
  try {
    for (const name of [DISPLAYS, staticDatabase(base)]) indexedDB.deleteDatabase(name);
  } catch {
    // Where storage is blocked, nothing was kept.
  }
}
