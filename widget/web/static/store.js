/** Conversations in IndexedDB, which every tab shares, or in memory where that is refused. */

import { staticDatabase } from "../loader/databases.js";

/**
 * @typedef {object} Stored
 * @property {string} conversation JSON that only the worker's Python reads.
 * @property {number} updatedAt In milliseconds.
 * @property {string} release
 * @property {string | null} snapshot Its JSON for the frame, if nothing is under way.
 */

const TABLE = "conversations";
const DAY_MS = 86_400_000;

export class Store {
  /** @type {Map<string, Stored>} */
  #memory = new Map();
  #name;
  #retentionMs;

  /**
   * @param {URL} folder The assistant's.
   * @param {number} retentionDays
   */
  constructor(folder, retentionDays) {
    this.#name = staticDatabase(folder.href);
    this.#retentionMs = retentionDays * DAY_MS;
  }

  /**
   * Only a new conversation falls back to memory. One that other tabs can see must stay where
   * their claims meet.
   * @param {string} token
   * @param {Stored} record
   */
  async add(token, record) {
    await this.change(token, () => record).catch(() => this.#memory.set(token, record));
  }

  /**
   * Reads and replaces a record in one transaction, so that no other tab comes in between.
   * @param {string} token
   * @param {(record: Stored | undefined) => Stored | undefined} change Undefined changes nothing.
   * @returns {Promise<Stored | undefined>} The record as it was before.
   */
  async change(token, change) {
    const kept = this.#memory.get(token);
    if (kept) {
      this.#memory.set(token, change(kept) ?? kept);
      return kept;
    }
    // Opened each time: a connection that is held dies when the visitor clears the site's data.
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
   * Deletes the conversations of a site's last visitor, once it has another. The loader deletes the
   * whole database at a sign-out, but cannot reach that of an export on another origin.
   * @param {string} pageOrigin
   * @param {string | undefined} era The id of the present visitor's.
   * @param {string} [token] A conversation of theirs.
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
