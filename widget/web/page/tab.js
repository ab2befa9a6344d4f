/**
 * Names this tab for the server, and finds out whether a tab with another name has gone.
 *
 * The server stores which tab owns a turn. Each frame has a new name, so after a page load the
 * owner is a frame that has gone, and the new frame takes over. There are two ways to tell that a
 * frame has gone:
 *
 * 1. A frame that leaves notes its name in sessionStorage, where its successor finds it.
 * 2. A frame holds a Web Lock while it works, which ends when its tab is closed or crashes. The
 *    page holds it, since a browser that blocks third-party cookies refuses locks to the frame.
 *
 * A missing lock says nothing about a tab on another device. So each name begins with a family id,
 * and locks are trusted only within a family. A tab shares its family only with its duplicates,
 * which start with a copy of its sessionStorage.
 */

import { newId } from "../protocol/id.js";

/**
 * @typedef {{family: string, left: string[]}} Lineage The tab's family id, and the names of its
 *   latest frames that have gone.
 */

const RECORD = "pagehand-tab";
const REMEMBERED = 20;
// A tab whose lock is free may only be loading its next page, which will deliver its results. So
// the lock is checked again after this long.
const HANDOVER_MS = 2000;

/**
 * The copy in memory, which is the only one where storage is blocked.
 * @type {Lineage}
 */
let lineage = { family: newId(), left: [] };

/**
 * Reads the lineage from storage, writes it back and returns it.
 * @param {string} [leaver] A frame to add to those that have left.
 */
function updateLineage(leaver) {
  try {
    lineage = JSON.parse(sessionStorage.getItem(RECORD) ?? "0") || lineage;
  } catch {
    // Where storage is blocked, a duplicate inherits no conversation either.
  }
  if (leaver) lineage.left = [...lineage.left, leaver].slice(-REMEMBERED);
  try {
    sessionStorage.setItem(RECORD, JSON.stringify(lineage));
  } catch {
    // The next page cannot tell that this one has left, and waits for its lock instead.
  }
  return lineage;
}

/** @param {string} tab */
const lockOf = (tab) => `pagehand:${tab}`;

/**
 * Whether a tab holds its lock. Without Web Locks, as on plain HTTP, every tab counts as alive.
 * @param {string} tab
 */
async function isAlive(tab) {
  try {
    const { held = [] } = await navigator.locks.query();
    return held.some(({ name }) => name === lockOf(tab));
  } catch {
    return true;
  }
}

/** One frame's name, and the lock that shows other tabs that it is alive. */
export class Tab {
  id = `${updateLineage().family}_${newId()}`;
  /**
   * Aborting this releases the lock.
   * @type {AbortController | undefined}
   */
  #life;

  /**
   * Holds the lock while the frame is working. An idle page holds none, because a lock keeps a page
   * out of the back/forward cache.
   * @param {boolean} working
   */
  async showLife(working) {
    this.#life?.abort();
    if (!working) return;
    const { signal } = (this.#life = new AbortController());
    const ended = new Promise((end) => signal.addEventListener("abort", end));
    try {
      await navigator.locks.request(lockOf(this.id), { signal }, () => ended);
    } catch {
      // The request was aborted before it got the lock, or this browser has no locks.
    }
  }

  /** Releases the lock, and records for the next frame that this one has gone. */
  leave() {
    this.showLife(false);
    updateLineage(this.id);
  }

  /**
   * Whether the name belongs to an earlier frame of this same tab.
   * @param {string} tab
   */
  follows(tab) {
    return updateLineage().left.includes(tab);
  }

  /**
   * Whether the named tab is known to have gone for good.
   * @param {string} tab
   */
  async findsGone(tab) {
    if (this.follows(tab)) return true;
    if (!tab.startsWith(`${lineage.family}_`) || (await isAlive(tab))) return false;
    await new Promise((resume) => setTimeout(resume, HANDOVER_MS));
    return !(await isAlive(tab));
  }
}
