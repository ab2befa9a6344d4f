/** Helpers for the site's IndexedDB, which may be blocked or full. */

/**
 * Turns an IndexedDB request into a promise.
 * @type {<T>(request: IDBRequest<T>) => Promise<T>}
 */
export const answer = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = (event) => reject(event.preventDefault());
  });

/**
 * Runs `use` in one transaction. Resolves to undefined where storage is blocked or full.
 * @template T
 * @param {string} name The database's name.
 * @param {string} tableName
 * @param {(table: IDBObjectStore) => T} use
 * @param {(table: IDBObjectStore) => void} [setUp] Prepares the table of a new database. Without
 *   this function, a missing database is not created.
 */
export async function inStorage(name, tableName, use, setUp) {
  try {
    const opening = indexedDB.open(name);
    opening.onupgradeneeded = () =>
      setUp ? setUp(opening.result.createObjectStore(tableName)) : opening.transaction?.abort();
    const database = await answer(opening);
    // Close at once, because an open connection would block the database's deletion at a sign-out.
    queueMicrotask(() => database.close());
    return await use(database.transaction(tableName, "readwrite").objectStore(tableName));
  } catch {
    return undefined;
  }
}
