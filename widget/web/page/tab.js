/**
 * This tab among its duplicates, which start with a copy of its sessionStorage.
 *
 * One tab at a time carries a conversation, under a Web Lock. A lock dies with its page, which is
 * how a reopened chat tells a write that was lost from one that is running in another tab. The page
 * holds it, since a browser that blocks third-party cookies refuses locks to the frame. Plain HTTP
 * has none at all: the tabs then work side by side, and the server's claim still holds.
 */

import { newId } from "../protocol/id.js";

const SHOWING = "pagehand-showing";
const LOCK = "pagehand:";
// A phone can suspend the tab that holds the lock.
const PATIENCE_MS = 60000;
// The lock of a page that has just been left is free sooner than this.
const HANDOVER_MS = 1000;

export class Tab {
  /** Whether the storage came from a page that was still showing, or that crashed. */
  copied = false;
  /** @type {Promise<import("../protocol/types.js").LockState> | undefined} Settles when the wait for the lock is over. */
  lockState;
  /** @type {{id: string, controller: AbortController} | undefined} */
  #lock;

  constructor() {
    const mark = newId();
    withStorage((storage) => {
      this.copied = !!storage.getItem(SHOWING);
      storage.setItem(SHOWING, mark);
    });
    // A page from the browser's cache can show before the one that it replaces has hidden.
    addEventListener("pagehide", () =>
      withStorage((storage) => storage.getItem(SHOWING) === mark && storage.removeItem(SHOWING)),
    );
    addEventListener("pageshow", ({ persisted }) => {
      if (!persisted) return;
      this.copied = false;
      withStorage((storage) => storage.setItem(SHOWING, mark));
    });
  }

  /** Whether no other tab is at work, as far as can be told. */
  async othersIdle() {
    try {
      const { held = [] } = await navigator.locks.query();
      return !held.some(({ name }) => name?.startsWith(LOCK));
    } catch {
      return !this.copied;
    }
  }

  /** @param {string} id The conversation's. */
  lock(id) {
    if (id === this.#lock?.id) return;
    this.unlock();
    const controller = new AbortController();
    const since = performance.now();
    this.#lock = { id, controller };
    this.lockState = new Promise((granted, refused) => {
      const signal = AbortSignal.any([controller.signal, AbortSignal.timeout(PATIENCE_MS)]);
      const released = new Promise((release) =>
        controller.signal.addEventListener("abort", release),
      );
      const hold = () => {
        granted({ held: true, waited: performance.now() - since > HANDOVER_MS });
        return released;
      };
      navigator.locks.request(LOCK + id, { signal }, hold).catch(refused);
    }).catch(() => ({}));
  }

  /** @param {string} [id] By default, whichever conversation has the lock. */
  unlock(id = this.#lock?.id) {
    if (id !== this.#lock?.id) return;
    this.#lock?.controller.abort();
    this.#lock = this.lockState = undefined;
  }
}

/** @param {(storage: Storage) => unknown} use */
function withStorage(use) {
  try {
    use(sessionStorage);
  } catch {
    // Where storage is blocked, a duplicate inherits no conversation.
  }
}
