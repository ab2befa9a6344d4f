/**
 * What outlives a page load. It is kept in the site's sessionStorage, since a third-party frame's
 * storage is partitioned and may be refused.
 */

/** @typedef {import("../protocol/types.js").Saved} Saved */

/** @param {() => string | undefined} key */
export function createSaved(key) {
  /** @type {Record<string, Saved>} By name. Stands in for storage that is blocked or full. */
  const memory = {};
  let stored = true;
  const name = () => `pagehand:${key()}`;

  /** @returns {Saved} */
  function read() {
    try {
      if (stored) memory[name()] = JSON.parse(sessionStorage.getItem(name()) ?? "0") || memory[name()];
    } catch {
      // `memory` is all there is.
    }
    return memory[name()] ?? {};
  }

  return {
    read,
    /** What was saved while the chat had no key, which only the next key inherits. */
    take() {
      const early = read();
      delete memory[name()];
      return early;
    },
    /** @param {Saved} changes */
    write(changes) {
      memory[name()] = { ...read(), ...changes };
      try {
        if (key()) sessionStorage.setItem(name(), JSON.stringify(memory[name()]));
      } catch {
        stored = false;
      }
    },
  };
}
