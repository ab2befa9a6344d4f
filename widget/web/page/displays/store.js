/**
 * The chat's displays, from one page load to the next. They stay in the site's own IndexedDB, since a
 * third-party frame's storage may be refused, and in memory for where that is refused too.
 */

import { continues, DISPLAYS } from "../../loader/user.js";

/** @typedef {[at: number, chars: number, conversation: string, era: string]} Label Readable without the JSON. */

const MAX_CHARS = 100_000_000;
const MAX_AGE_MS = 24 * 3600 * 1000;
// The frame fetches a display in parts, so that no message holds up either end.
const PART_CHARS = 500_000;
// Enough of a token to tell conversations apart, and far too little to open one.
const NAME_CHARS = 10;

/** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
const answer = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = (event) => reject(event.preventDefault());
  });

/**
 * One transaction, or nothing where storage is blocked or full.
 * @template T
 * @param {(table: IDBObjectStore) => T} use
 * @param {boolean} [create] A page that shows nothing leaves no database behind.
 */
async function inStorage(use, create) {
  try {
    const opening = indexedDB.open(DISPLAYS);
    opening.onupgradeneeded = () =>
      create
        ? opening.result.createObjectStore("displays").createIndex("label", "label")
        : opening.transaction?.abort();
    const database = await answer(opening);
    // An open connection would hold up the deletion at a sign-out.
    queueMicrotask(() => database.close());
    return await use(database.transaction("displays", "readwrite").objectStore("displays"));
  } catch {
    return undefined;
  }
}

export class DisplayStore {
  /** @type {Map<string, string>} The latest last. */
  #memory = new Map();
  #saved;
  #user;

  /** @param {import("../../loader/core.js").Core} core */
  constructor({ saved, user }) {
    this.#saved = saved;
    this.#user = user;
  }

  /**
   * A read that runs again writes over what it showed before.
   * @type {(callId: string, index: number, json: string) => void}
   */
  add(callId, index, json) {
    const key = this.#key(callId, index);
    /** @type {Label} */
    const label = [Date.now(), json.length, this.#conversation(), JSON.stringify(this.#user.era)];
    this.#remember(key, json);
    inStorage((table) => {
      this.#user.sync();
      if (!this.#memory.has(key)) return;
      table.put({ label, json }, key);
      // The handler's next act may be to leave the page.
      table.transaction.commit();
    }, true).then(() => this.sweep());
  }

  /** @type {(callId: string, index: number, from: number) => Promise<{part?: string, chars?: number}>} */
  async read(callId, index, from) {
    const key = this.#key(callId, index);
    if (!this.#memory.has(key)) {
      const record = await inStorage((table) => answer(table.get(key)));
      if (record && this.#current(record.label)) this.#remember(key, record.json);
    }
    const json = this.#memory.get(key);
    return { part: json?.slice(from, from + PART_CHARS), chars: json?.length };
  }

  /** Drops those of the tab's conversation. At a change of user, the loader deletes the database. */
  forget() {
    this.#memory.clear();
    if (this.#conversation()) this.sweep(this.#conversation());
  }

  /**
   * Deletes what is too old or another user's, and then the oldest until the rest fits.
   * @param {string} [ended] A conversation whose displays go too.
   */
  sweep(ended) {
    inStorage((table) => {
      let total = 0;
      const walk = table.index("label").openKeyCursor(null, "prev");
      walk.onsuccess = () => {
        const cursor = walk.result;
        if (!cursor) return;
        const label = /** @type {Label} */ (cursor.key);
        const [, chars, conversation] = label;
        if (conversation === ended || !this.#current(label) || (total += chars) > MAX_CHARS)
          table.delete(cursor.primaryKey);
        cursor.continue();
      };
    });
  }

  /** @param {Label} label */
  #current([at, , , era]) {
    this.#user.sync();
    return Date.now() - at < MAX_AGE_MS && continues(this.#user.era, JSON.parse(era));
  }

  #conversation() {
    return this.#saved.read().token?.slice(0, NAME_CHARS) ?? "";
  }

  /** @type {(callId: string, index: number) => string} */
  #key(callId, index) {
    return `${callId} ${index}`;
  }

  /** @type {(key: string, json: string) => void} */
  #remember(key, json) {
    this.#memory.delete(key);
    this.#memory.set(key, json);
    let total = 0;
    for (const [other, { length }] of [...this.#memory].reverse()) {
      if ((total += length) > MAX_CHARS) this.#memory.delete(other);
    }
  }
}
