/**
 * The name by which the server knows this tab, and whether a tab of another name has gone.
 *
 * The server stores which tab owns a turn. Each frame has a new name, so after a page load the
 * owner is a frame that has gone, and the new one takes over. There are two ways to tell that:
 *
 * 1. A frame that leaves notes its name in sessionStorage, where its successor finds it.
 * 2. A frame holds a Web Lock while it works, which ends when its tab is closed or crashes. The
 *    page holds it, since a browser that blocks third-party cookies refuses locks to the frame.
 *
 * A missing lock says nothing about another device. So a name begins with its family, which a tab
 * shares only with its duplicates, since those start with a copy of its sessionStorage.
 */

import { newId } from "../protocol/id.js";

/** @typedef {{family: string, left: string[]}} Lineage */

const RECORD = "pagehand-tab";
const REMEMBERED = 20;
// A tab whose lock is free may only be on the way to its next page, which brings its results.
const HANDOVER_MS = 2000;

/** @type {Lineage} All there is where storage is blocked. */
let lineage = { family: newId(), left: [] };

/** @param {string} [leaver] A frame to add to those that have left. */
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

/** @param {string} tab Where there are no Web Locks, as on plain HTTP, it counts as alive. */
async function isAlive(tab) {
  try {
    const { held = [] } = await navigator.locks.query();
    return held.some(({ name }) => name === lockOf(tab));
  } catch {
    return true;
  }
}

export class Tab {
  id = `${updateLineage().family}_${newId()}`;
  /** @type {AbortController | undefined} Ends the lock. */
  #life;

  /** @param {boolean} working An idle page holds no lock, so that the browser may cache it. */
  async showLife(working) {
    this.#life?.abort();
    if (!working) return;
    const { signal } = (this.#life = new AbortController());
    const ended = new Promise((end) => signal.addEventListener("abort", end));
    try {
      await navigator.locks.request(lockOf(this.id), { signal }, () => ended);
    } catch {
      // It was no longer wanted, or this browser has no locks.
    }
  }

  leave() {
    this.showLife(false);
    updateLineage(this.id);
  }

  /** @param {string} tab Whether that was an earlier frame of this very tab. */
  follows(tab) {
    return updateLineage().left.includes(tab);
  }

  /** @param {string} tab Whether it is known to have gone for good. */
  async findsGone(tab) {
    if (this.follows(tab)) return true;
    if (!tab.startsWith(`${lineage.family}_`) || (await isAlive(tab))) return false;
    await new Promise((resume) => setTimeout(resume, HANDOVER_MS));
    return !(await isAlive(tab));
  }
}
