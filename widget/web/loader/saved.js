/**
 * What outlives a page load. It is kept in the site's sessionStorage, since a third-party frame's
 * storage is partitioned and may be refused.
 */

import { continues } from "./user.js";

/** @typedef {import("../protocol/types.js").Saved} Saved */

/**
 * @param {() => string | undefined} key
 * @param {{era: import("../protocol/types.js").Era}} user
 */
export function createSaved(key, user) {
  /** @type {Record<string, Saved>} By name. Stands in for storage that is blocked or full. */
  const memory = {};
  let stored = true;
  const name = () => `pagehand:${key()}`;

  /** @returns {Saved} Of an earlier era, only whether the panel was open. */
  function read() {
    try {
      if (stored)
        memory[name()] = JSON.parse(sessionStorage.getItem(name()) ?? "0") || memory[name()];
    } catch {
      // `memory` is all there is.
    }
    const saved = memory[name()];
    return !saved || continues(user.era, saved.era) ? (saved ?? {}) : store({ open: saved.open });
  }

  /** @param {Saved} saved */
  function store(saved) {
    memory[name()] = { ...saved, era: user.era };
    try {
      if (key()) sessionStorage.setItem(name(), JSON.stringify(memory[name()]));
    } catch {
      stored = false;
    }
    return saved;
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
    write: (changes) => store({ ...read(), ...changes }),
  };
}
