/**
 * The tab's record, which outlives a page load. It is kept in the site's sessionStorage, since a
 * third-party frame's storage is partitioned and may be refused. Only a session reads and writes it.
 */

/** @typedef {import("../protocol/types.js").Saved} Saved */

/** @param {() => string | undefined} key The site's. Until there is one, nothing is stored. */
export function createSaved(key) {
  /** @type {Record<string, Saved>} By name. Stands in for storage that is blocked or full. */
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

    /** Removes and returns what was saved before the chat had a key. Only the next key gets it. */
    takeUnkeyed() {
      const record = memory[name()];
      delete memory[name()];
      return record;
    },
  };
}
