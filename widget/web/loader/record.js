/** Keeps a JSON value in the browser's storage, with a fallback in memory. */

/**
 * Returns a reader and writer of one stored JSON value. Where storage is blocked or full, the value
 * lasts only as long as the page.
 * @param {"localStorage" | "sessionStorage"} area
 * @param {string} name
 */
export function createRecord(area, name) {
  /** @type {any} */
  let value;
  let isStored = true;
  return {
    /** @returns {any} An empty object if nothing has been written. */
    read() {
      try {
        if (isStored) value = JSON.parse(window[area].getItem(name) ?? "0");
      } catch {
        isStored = false;
      }
      return value || {};
    },

    /** @param {object} changed */
    write(changed) {
      value = changed;
      try {
        window[area].setItem(name, JSON.stringify(changed));
      } catch {
        isStored = false;
      }
    },
  };
}
