/**
 * Stores a static export's conversations in IndexedDB, which all tabs share, or in memory where
 * IndexedDB is refused.
 */

import { staticDatabase } from "../loader/databases.js";

/**
 * @typedef {object} Stored
 * @property {string} conversation JSON that only the worker's Python reads.
 * @property {number} updatedAt In milliseconds.
 * @property {string} release The release of the worker that wrote the record.
 * @property {string | null} snapshot The JSON of the snapshot for the frame, if the conversation
 *   has nothing under way.
 */

const TABLE = "conversations";
const DAY_MS = 86_400_000;

/** The conversations of one export, by token. */
export class Store {
  /** @type {Map<string, Stored>} */
  #memory = new Map();
  #name;
  #retentionMs;

  /**
   * @param {URL} folder The address of the export's folder.
   * @param {number} retentionDays
   */
  constructor(folder, retentionDays) {
    this.#name = staticDatabase(folder.href);
    this.#retentionMs = retentionDays * DAY_MS;
  }

  /**
   * Stores a new conversation. Only a new one may fall back to memory: a conversation that other
   * tabs can see must stay in the database, or two tabs could claim the same call.
   * @param {string} token
   * @param {Stored} record
   */
  async add(token, record) {
    await this.change(token, () => record).catch(() => this.#memory.set(token, record));
  }

  /**
   * Reads and replaces a record in one transaction, so that no other tab comes in between.
   * @param {string} token
   * @param {(record: Stored | undefined) => Stored | undefined} change Returns the new record, or
   *   undefined to change nothing.
   * @returns {Promise<Stored | undefined>} The record as it was before.
   */
  async change(token, change) {
    const kept = this.#memory.get(token);
    if (kept) {
      this.#memory.set(token, change(kept) ?? kept);
      return kept;
    }
    // Open the database each time, because a held connection dies when the visitor clears the
    // site's data.
    const database = await this.#open().catch(() => undefined);
    if (!database) {
      if (change(undefined)) throw new Error("IndexedDB is not available.");
      return;
    }
    try {
      return await this.#transact(database, token, change);
    } finally {
      database.close();
    }
  }

  /**
   * Records who the site's visitor is, and deletes the previous visitor's conversations. The loader
   * deletes the whole database at a sign-out, but cannot do so if the export is on another origin.
   * @param {string} pageOrigin
   * @param {string | undefined} era The id of the current visitor's era.
   * @param {string} [token] The token of one of that visitor's conversations.
   */
  async noteVisitor(pageOrigin, era, token) {
    const database = await this.#open().catch(() => undefined);
    const table = database?.transaction(TABLE, "readwrite").objectStore(TABLE);
    database?.close();
    if (!table) return;
    const key = `visitor ${pageOrigin}`;
    const read = table.get(key);
    read.onsuccess = () => {
      /** @type {{era?: string, tokens: string[]}} */
      const last = read.result ?? { era, tokens: [] };
      const tokens = new Set(last.era === era ? last.tokens : []);
      if (token) tokens.add(token);
      for (const old of last.tokens) if (!tokens.has(old)) table.delete(old);
      if (tokens.size) table.put({ era, tokens: [...tokens], updatedAt: Date.now() }, key);
      else table.delete(key);
    };
  }

  /** @returns {Promise<IDBDatabase>} */
  #open() {
    return new Promise((resolve, reject) => {
      const request = indexedDB.open(this.#name, 1);
      request.onupgradeneeded = () => {
        request.result.createObjectStore(TABLE).createIndex("updatedAt", "updatedAt");
      };
      request.onsuccess = () => resolve(request.result);
      request.onerror = () => reject(request.error);
    });
  }

  /**
   * @param {IDBDatabase} database
   * @param {string} token
   * @param {(record: Stored | undefined) => Stored | undefined} change
   * @returns {Promise<Stored | undefined>}
   */
  #transact(database, token, change) {
    return new Promise((resolve, reject) => {
      const transaction = database.transaction(TABLE, "readwrite");
      const table = transaction.objectStore(TABLE);
      const tooOld = IDBKeyRange.upperBound(Date.now() - this.#retentionMs);
      const expired = table.index("updatedAt").getAllKeys(tooOld);
      expired.onsuccess = () => {
        for (const key of expired.result) table.delete(key);
        const read = table.get(token);
        read.onsuccess = () => {
          const changed = change(read.result);
          if (changed) table.put(changed, token);
        };
        transaction.oncomplete = () => resolve(read.result);
      };
      transaction.onabort = () =>
        reject(transaction.error ?? new Error("The transaction was aborted."));
    });
  }
}
