/**
 * Who is at this browser, as all tabs of the origin agree through localStorage. docs/guarantees.md
 * has the rule: a sign-out or a change of user starts a new era, and nothing of a chat outlasts its era.
 */

import { newId } from "../protocol/id.js";
import { userOf } from "../protocol/identity.js";

/** @typedef {import("../protocol/types.js").Era} Era */

const RECORD = "pagehand-user";
/** The IndexedDB database in which page.js keeps displays. */
export const DISPLAYS = RECORD;

/** @type {(now: Era, before?: Era) => boolean} The first user to be named inherits an anonymous era. */
export const continues = (now, before = {}) =>
  now.id === before.id && (!before.user || now.user === before.user);

/** @param {(onlyNamed?: boolean) => void} forget `onlyNamed`: the page had named nobody until now. */
export function createUser(forget) {
  /** Whether localStorage holds the era. Where it is blocked or full, a page knows only its own. */
  let shared = true;
  /** @type {((token: string) => boolean) | undefined} Whether a token dates from before another tab's change. */
  let outdated;
  const [load] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  // Back can bring a page from the cache, with an earlier user's token in it.
  const cached = load?.type === "back_forward" && !load.transferSize;

  /** @returns {Era | undefined} */
  function read() {
    try {
      if (shared) return JSON.parse(localStorage.getItem(RECORD) ?? "{}");
    } catch {
      shared = false;
    }
  }

  /** @type {(id: string | undefined, token?: string) => void} */
  function write(id, token) {
    try {
      if (id !== user.era.id) indexedDB.deleteDatabase(DISPLAYS);
    } catch {
      // Where storage is blocked, none were kept.
    }
    user.identity = token;
    user.era = { id, user: userOf(token) };
    try {
      localStorage.setItem(RECORD, JSON.stringify(user.era));
    } catch {
      shared = false;
    }
  }

  const user = {
    era: read() ?? {},
    identity: /** @type {string | undefined} */ (undefined),
    /** The site's source of fresh tokens. It goes with its user. */
    source: /** @type {(() => unknown) | undefined} */ (undefined),

    /** Catches up with the other tabs. */
    sync() {
      const { era, identity } = user;
      user.era = read() ?? era;
      if (continues(user.era, era)) return;
      const earlier = outdated;
      outdated = (token) =>
        earlier?.(token) || (identity ? token === identity : userOf(token) === era.user);
      user.identity = user.source = undefined;
      forget();
    },

    /**
     * @param {string | undefined} token
     * @param {boolean} inPage Whether it came with the page. What the site's function returns is always fresh.
     */
    identify(token, inPage = document.readyState !== "complete") {
      user.sync();
      const { era, identity } = user;
      const stale = token && ((inPage && cached && era.id) || (!era.user && outdated?.(token)));
      if (stale && !user.source && era.user !== userOf(token)) return;
      const changed = token ? era.user && era.user !== userOf(token) : identity;
      // Nobody can tell whose login such a page has now, so it goes on as nobody's.
      if (changed && token && outdated?.(token)) token = undefined;
      if (token || changed) write(changed ? newId() : era.id, token);
      if (changed) forget(!identity);
    },

    reset() {
      user.source = undefined;
      write(newId());
      forget();
    },
  };
  // A tab that was frozen, or in the page cache, hears of no change until it shows again.
  for (const event of ["storage", "pageshow", "visibilitychange"])
    addEventListener(event, user.sync);
  return user;
}
