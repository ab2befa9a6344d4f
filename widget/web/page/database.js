/** The site's IndexedDB, which may be blocked or full. */

/** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
export const answer = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = (event) => reject(event.preventDefault());
  });

/**
 * One transaction, or nothing where storage is blocked or full.
 * @template T
 * @param {string} name The database's.
 * @param {string} tableName
 * @param {(table: IDBObjectStore) => T} use
 * @param {(table: IDBObjectStore) => void} [setUp] Without it, a missing database is not created.
 */
export async function inStorage(name, tableName, use, setUp) {
  try {
    const opening = indexedDB.open(name);
    opening.onupgradeneeded = () =>
      setUp ? setUp(opening.result.createObjectStore(tableName)) : opening.transaction?.abort();
    const database = await answer(opening);
    // An open connection would hold up the deletion at a sign-out.
    queueMicrotask(() => database.close());
    return await use(database.transaction(tableName, "readwrite").objectStore(tableName));
  } catch {
    return undefined;
  }
}
