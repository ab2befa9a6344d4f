/**
 * The tab's record, which outlives a page load. It is kept in the site's sessionStorage, because a
 * third-party frame's storage is partitioned and may be refused. Code outside the loader reaches
 * the record only through a session.
 */

/** @typedef {import("../protocol/types.js").Saved} Saved */

/**
 * Returns the reader and writer of the tab's record.
 * @param {() => string | undefined} key Returns the site's key. Until there is one, the record is
 *   kept only in memory.
 */
export function createSaved(key) {
  /**
   * The records by storage key, for where storage is blocked or full.
   * @type {Record<string, Saved>}
   */
  const memory = {};
  let isStored = true;
  const name = () => `pagehand:${key()}`;

  return {
    /** @returns {Saved | undefined} */
    read() {
      try {
        const stored = isStored && JSON.parse(sessionStorage.getItem(name()) ?? "0");
        if (stored) memory[name()] = stored;
      } catch {
        // Storage is blocked, so the copy in memory is all there is.
      }
      return memory[name()];
    },

    /** @param {Saved} record */
    write(record) {
      memory[name()] = record;
      try {
        if (key()) sessionStorage.setItem(name(), JSON.stringify(record));
      } catch {
        isStored = false;
      }
    },

    /**
     * Returns what was saved before the chat had a key, and removes it so that only one key
     * inherits it.
     */
    takeUnkeyed() {
      const record = memory[name()];
      delete memory[name()];
      return record;
    },
  };
}
