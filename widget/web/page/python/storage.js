/**
 * Lets PyScript start where the visitor blocks storage. PyScript opens IndexedDB for a cache that
 * Pagehand does not use, and hangs if that fails. So it is given a database that is always empty.
 */

// The names of PyScript's databases begin with this.
const PYSCRIPT_PREFIX = "IDBMap/";

/**
 * Imitates an IndexedDB request that succeeds with this result.
 * @param {unknown} result
 */
function answered(result) {
  /** @type {{onsuccess?: (event: object) => void}} */
  const request = {};
  queueMicrotask(() => request.onsuccess?.({ target: { result } }));
  return request;
}

/** Tests IndexedDB and, only if it is blocked, installs the empty database for PyScript. */
export async function standInForBlockedStorage() {
  /** @type {IDBFactory | undefined} */
  let real;
  try {
    const probe = (real = indexedDB).open("pagehand-probe");
    return await new Promise((works, blocked) => {
      // Aborting leaves no database behind.
      probe.onupgradeneeded = probe.onsuccess = () => works(probe.transaction?.abort());
      probe.onerror = (event) => blocked(event.preventDefault());
    });
  } catch {
    const table = new Proxy({}, { get: () => () => answered([]) });
    const empty = { transaction: () => ({ objectStore: () => table }), close() {} };
    // The site's own requests go on failing as they did.
    const open = real?.open.bind(real);
    const value = Object.assign(real ?? {}, {
      /** @type {(name: string, version?: number) => unknown} */
      open(name, version) {
        if (String(name).startsWith(PYSCRIPT_PREFIX)) return answered(empty);
        if (!open) throw new DOMException("IndexedDB is blocked.", "SecurityError");
        return open(name, version);
      },
    });
    Object.defineProperty(window, "indexedDB", { value, configurable: true });
  }
}
