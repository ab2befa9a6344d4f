/**
 * Keeps the chat's displays across page loads. They are stored in the site's own IndexedDB, because
 * a third-party frame may be refused storage. A copy in memory serves where the site is refused
 * too.
 */

import { DISPLAY_AGE_MS, DISPLAYS } from "../../loader/databases.js";
import { continues } from "../../loader/era.js";
import { answer, inStorage } from "../database.js";

/**
 * @typedef {[at: number, chars: number, conversation: string, era: string]} Label The facts about a
 *   stored display. They are an index key, so they can be read without loading the display's JSON.
 */

/** @typedef {number | "receipt"} Index A display's position in its call, or the receipt. */

const MAX_CHARS = 100_000_000;
// The frame fetches a display in parts, so that no single message blocks the page or the frame.
const PART_CHARS = 500_000;

/**
 * Runs `use` in a transaction on the table of displays.
 * @template T
 * @param {(table: IDBObjectStore) => T} use
 * @param {boolean} [create] Whether to create a missing database. Only storing a display does, so a
 *   page that shows none leaves no database behind.
 */
function inTable(use, create) {
  /** @param {IDBObjectStore} table */
  const setUp = (table) => table.createIndex("label", "label");
  return inStorage(DISPLAYS, "displays", use, create ? setUp : undefined);
}

/** One session's access to the stored displays. */
export class DisplayStore {
  /**
   * The displays in memory, oldest first.
   * @type {Map<string, {label: Label, json: string}>}
   */
  #memory = new Map();
  #session;

  /** @param {import("../../loader/session.js").Session} session */
  constructor(session) {
    this.#session = session;
  }

  /**
   * Stores a display. A read that runs again overwrites what it showed before.
   * @type {(conversationId: string, callId: string, index: Index, json: string) => void}
   */
  add(conversationId, callId, index, json) {
    const key = this.#key(callId, index);
    /** @type {Label} */
    const label = [Date.now(), json.length, conversationId, JSON.stringify(this.#session.era)];
    this.#remember(key, { label, json });
    inTable((table) => {
      if (this.#session.signal.aborted || !this.#memory.has(key)) return;
      table.put({ label, json }, key);
      // Commit now, because the handler may leave the page next.
      table.transaction.commit();
    }, true).then(() => this.sweep());
  }

  /**
   * Returns the part of a display's JSON that starts at `from`, and the whole length. Both are
   * undefined if this browser lacks the display.
   * @type {(callId: string, index: Index, from: number) => Promise<{part?: string, chars?:
   *   number}>}
   */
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
   * Deletes the displays that are too old or another user's, and then the oldest until the rest
   * fit.
   * @param {string} [ended] The id of a conversation whose displays are to be deleted too.
   */
  sweep(ended) {
    return inTable((table) => {
      // If this session has ended, the database may already hold the next visitor's displays.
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

  /** Deletes an empty database, so that later pages need not fetch `tidy.js`. */
  async deleteIfEmpty() {
    if ((await inTable((table) => answer(table.count()))) === 0) indexedDB.deleteDatabase(DISPLAYS);
  }

  /**
   * Whether a display is recent enough, and belongs to this visitor.
   * @param {Label} label
   */
  #current([at, , , era]) {
    return Date.now() - at < DISPLAY_AGE_MS && continues(this.#session.era, JSON.parse(era));
  }

  /** @type {(callId: string, index: Index) => string} */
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
