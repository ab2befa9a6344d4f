/**
 * How the tabs of an origin agree on who is at the browser.
 *
 * An era is the time between two changes of user; a sign-out is such a change. The current one is
 * in localStorage, and all that a tab stores is stamped with the era that it was stored in.
 */

import { createRecord } from "./record.js";

/**
 * @typedef {import("../protocol/types.js").Era} Era
 * @typedef {{id?: string, sign?: import("../page/signs.js").Sign}} Watch A watch is on while it has
 *   an `id`. After it has ended, `sign` says what ended it.
 */

/**
 * The current era, which all tabs share.
 * @type {{read: () => Era, write: (era: Era) => void}}
 */
export const sharedEra = createRecord("localStorage", "pagehand-user");

/**
 * The watch for signs of a sign-in or a sign-out, which all tabs share. It is on while some
 * conversation must end at such a sign. See `page/signs.js`.
 * @type {{read: () => Watch, write: (watch: Watch) => void}}
 */
export const sharedWatch = createRecord("localStorage", "pagehand-watch");

/** How the browser loaded this page. A page that came from a cache may name an earlier user. */
export const pageLoad = /** @type {PerformanceNavigationTiming} */ (
  performance.getEntriesByType("navigation")[0] ?? {}
);

/**
 * Whether what was stored in the era `before` belongs to the visitor of `now`. The first user to
 * be named inherits what was stored for an anonymous visitor.
 * @type {(now: Era, before?: Era) => boolean}
 */
export const continues = (now, before = {}) =>
  now.id === before.id && (!before.user || now.user === before.user);
