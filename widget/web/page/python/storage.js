/**
 * PyScript opens IndexedDB as it starts, for a cache that Pagehand has no use for, and never
 * starts if the visitor blocks that. It then gets a database that is always empty.
 */

const PYSCRIPTS = "IDBMap/";

/** @param {unknown} result */
function answered(result) {
  /** @type {{onsuccess?: (event: object) => void}} */
  const request = {};
  queueMicrotask(() => request.onsuccess?.({ target: { result } }));
  return request;
}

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
        if (String(name).startsWith(PYSCRIPTS)) return answered(empty);
        if (!open) throw new DOMException("IndexedDB is blocked.", "SecurityError");
        return open(name, version);
      },
    });
    Object.defineProperty(window, "indexedDB", { value, configurable: true });
  }
}
