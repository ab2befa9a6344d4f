/**
 * The chat's displays, from one page load to the next. They stay in the site's own IndexedDB, since a
 * third-party frame's storage may be refused, and in memory for where that is refused too.
 */

import { DISPLAY_AGE_MS, DISPLAYS } from "../../loader/databases.js";
import { continues } from "../../loader/era.js";
import { answer, inStorage } from "../database.js";

/** @typedef {[at: number, chars: number, conversation: string, era: string]} Label Readable without the JSON. */

const MAX_CHARS = 100_000_000;
// The frame fetches a display in parts, so that no message holds up either end.
const PART_CHARS = 500_000;

/**
 * @template T
 * @param {(table: IDBObjectStore) => T} use
 * @param {boolean} [create] A page that shows nothing leaves no database behind.
 */
function inTable(use, create) {
  /** @param {IDBObjectStore} table */
  const setUp = (table) => table.createIndex("label", "label");
  return inStorage(DISPLAYS, "displays", use, create ? setUp : undefined);
}

export class DisplayStore {
  /** @type {Map<string, {label: Label, json: string}>} The latest last. */
  #memory = new Map();
  #session;

  /** @param {import("../../loader/session.js").Session} session */
  constructor(session) {
    this.#session = session;
  }

  /**
   * A read that runs again writes over what it showed before.
   * @type {(conversationId: string, callId: string, index: number, json: string) => void}
   */
  add(conversationId, callId, index, json) {
    const key = this.#key(callId, index);
    /** @type {Label} */
    const label = [Date.now(), json.length, conversationId, JSON.stringify(this.#session.era)];
    this.#remember(key, { label, json });
    inTable((table) => {
      if (this.#session.signal.aborted || !this.#memory.has(key)) return;
      table.put({ label, json }, key);
      // The handler's next act may be to leave the page.
      table.transaction.commit();
    }, true).then(() => this.sweep());
  }

  /** @type {(callId: string, index: number, from: number) => Promise<{part?: string, chars?: number}>} */
  async read(callId, index, from) {
    const key = this.#key(callId, index);
    if (!this.#memory.has(key)) {
      const record = await inTable((table) => answer(table.get(key)));
      if (record && this.#current(record.label)) this.#remember(key, record);
    }
    const json = this.#memory.get(key)?.json;
    return { part: json?.slice(from, from + PART_CHARS), chars: json?.length };
  }

  /**
   * Drops the displays of one conversation. At a change of user, the loader deletes the database.
   * @param {string} conversationId
   */
  forget(conversationId) {
    for (const [key, { label }] of this.#memory) {
      if (label[2] === conversationId) this.#memory.delete(key);
    }
    this.sweep(conversationId);
  }

  /**
   * Deletes what is too old or another user's, and then the oldest until the rest fits.
   * @param {string} [ended] A conversation whose displays go too.
   */
  sweep(ended) {
    return inTable((table) => {
      // By now the database may be the next visitor's.
      if (this.#session.signal.aborted) return;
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

  /** With no database, the loader has no reason to fetch `tidy.js`. */
  async deleteIfEmpty() {
    if ((await inTable((table) => answer(table.count()))) === 0) indexedDB.deleteDatabase(DISPLAYS);
  }

  /** @param {Label} label */
  #current([at, , , era]) {
    return Date.now() - at < DISPLAY_AGE_MS && continues(this.#session.era, JSON.parse(era));
  }

  /** @type {(callId: string, index: number) => string} */
  #key(callId, index) {
    return `${callId} ${index}`;
  }

  /** @type {(key: string, record: {label: Label, json: string}) => void} */
  #remember(key, record) {
    this.#memory.delete(key);
    this.#memory.set(key, record);
    let total = 0;
    for (const [other, { json }] of [...this.#memory].reverse()) {
      if ((total += json.length) > MAX_CHARS) this.#memory.delete(other);
    }
  }
}
