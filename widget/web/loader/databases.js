/**
 * The names of the chat's databases in the site's IndexedDB. `page/displays/store.js` and
 * `static/store.js` fill them. The names are here because the loader and `tidy.js` must empty the
 * databases even when the chat is closed.
 */

/** The database that holds the displays. */
export const DISPLAYS = "pagehand-user";
/** How long a display is kept. */
export const DISPLAY_AGE_MS = 24 * 3600 * 1000;

/**
 * Names the database of the static export at this address. The name includes the path, so that two
 * exports on one origin do not share conversations.
 * @param {string} folder
 */
export const staticDatabase = (folder) => `pagehand:${new URL(folder).pathname}`;

/**
 * Deletes the displays and a static export's conversations, at a change of user.
 * @param {string} base The assistant's address.
 */
export function deleteDatabases(base) {
  try {
    for (const name of [DISPLAYS, staticDatabase(base)]) indexedDB.deleteDatabase(name);
  } catch {
    // Where storage is blocked, nothing was kept.
  }
}
