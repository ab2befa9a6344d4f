/** Keeps what the model is told of the page the same for all the steps of a turn. */

/**
 * The context stands before the turn's calls in a request. If it were read again after a write, the
 * model would take "1 in your cart" and then "added 1" to mean two. It is held in memory only, so
 * after a page load it is read again, and `readAfter` tells the server which calls came before.
 */
export class TurnContext {
  /** @type {{key: string, entries: Promise<{description: string, value: string}[]>} | undefined} */
  #held;

  /**
   * Returns the context in AG-UI's shape. It is read once for each message and address, since a
   * single-page app goes to another page without a page load.
   * @param {{messageId?: string, readAfter: string[]}} turn
   * @param {() => Promise<Reading>} read
   */
  entries({ messageId, readAfter }, read) {
    const key = `${messageId} ${location.href}`;
    if (this.#held?.key !== key) this.#held = { key, entries: toEntries(read(), readAfter) };
    return this.#held.entries;
  }
}

/**
 * @typedef {object} Reading
 * @property {object | false} page
 * @property {string | undefined} site The site's own context, which is JSON already.
 * @property {object | undefined} sandbox
 */

/**
 * @param {Promise<Reading>} reading
 * @param {string[]} readAfter
 */
async function toEntries(reading, readAfter) {
  const { page, site, sandbox } = await reading;
  const values = {
    page: page && JSON.stringify(page),
    site,
    sandbox: JSON.stringify(sandbox),
    readAfter: JSON.stringify(readAfter),
    timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
  };
  return Object.entries(values).flatMap(([description, value]) =>
    value ? [{ description, value }] : [],
  );
}
