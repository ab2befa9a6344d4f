/**
 * How the tabs of an origin agree on who is at the browser.
 *
 * An era is the time between two changes of user; a sign-out is such a change. The current one is
 * in localStorage, and all that a tab stores is stamped with the era that it was stored in.
 */

/** @typedef {import("../protocol/types.js").Era} Era */

const RECORD = "pagehand-user";

/** @type {Era} All there is where localStorage is blocked or full: a page then knows only its own. */
let remembered = {};
let isShared = true;

/** @returns {Era} */
export function readEra() {
  try {
    if (isShared) remembered = JSON.parse(localStorage.getItem(RECORD) ?? "{}");
  } catch {
    isShared = false;
  }
  return remembered;
}

/** @param {Era} era */
export function writeEra(era) {
  remembered = era;
  try {
    localStorage.setItem(RECORD, JSON.stringify(era));
  } catch {
    isShared = false;
  }
}

/**
 * Whether what was stored in the era `before` belongs to the visitor of `now`. The first user to
 * be named inherits what was stored for an anonymous visitor.
 * @type {(now: Era, before?: Era) => boolean}
 */
export const continues = (now, before = {}) =>
  now.id === before.id && (!before.user || now.user === before.user);
