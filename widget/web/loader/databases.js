/**
 * What the chat keeps in the site's IndexedDB must also go while the chat is closed, so the loader
 * removes it. `page/displays/store.js` and `static/store.js` fill these databases.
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

export async function deleteOldDisplays() {
  try {
    // Opening the database would create it, for a visitor who has never been shown anything.
    if (!(await indexedDB.databases()).some(({ name }) => name === DISPLAYS)) return;
    const opening = indexedDB.open(DISPLAYS);
    opening.onupgradeneeded = () => opening.transaction?.abort();
    opening.onerror = (event) => event.preventDefault();
    opening.onsuccess = () => {
      const table = opening.result.transaction("displays", "readwrite").objectStore("displays");
      // A display's label begins with the time at which it was shown.
      const tooOld = IDBKeyRange.upperBound([Date.now() - DISPLAY_AGE_MS]);
      const found = table.index("label").getAllKeys(tooOld);
      found.onsuccess = () => found.result.forEach((key) => table.delete(key));
      opening.result.close();
    };
  } catch {
    // Where storage is blocked, nothing was kept.
  }
}
