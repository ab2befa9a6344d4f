/** Keeps the log's elements in step with a list of entries. */

import { element } from "./dom.js";

/**
 * @typedef {object} Entry
 * @property {string} key
 * @property {unknown} look Whatever `draw` depends on: it is drawn again only if this changes.
 * @property {(node: HTMLElement) => void} [update] Brings its node up to date, on every pass.
 * @property {(signal: AbortSignal) => HTMLElement} draw The signal is aborted once it has left the
 *   log.
 */

// The browser lays out and paints only the part that has changed, so a long chat costs no more than
// a short one.
const PART_ENTRIES = 32;

export class Entries {
  /** @type {{key: string, look: string, node: HTMLElement, life: AbortController}[]} */
  #drawn = [];
  #root;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#root = root;
  }

  /**
   * Leaves unchanged entries alone, so that selections and focus survive.
   * @param {Entry[]} entries
   * @param {number} start How many entries come before these.
   */
  reconcile(entries, start) {
    const old = new Map(this.#drawn.splice(start).map((entry) => [entry.key, entry]));
    const drawn = entries.map(({ key, look: parts, draw, update }) => {
      const look = JSON.stringify(parts);
      let entry = old.get(key);
      if (entry?.look === look) old.delete(key);
      else {
        const life = new AbortController();
        entry = { key, look, node: draw(life.signal), life };
      }
      update?.(entry.node);
      return entry;
    });
    for (const { node, life } of old.values()) {
      (node.previousSibling || node.nextSibling ? node : node.parentElement)?.remove();
      life.abort();
    }
    for (const entry of drawn) {
      const last = this.#drawn.at(-1)?.node;
      const present =
        last?.nextSibling ??
        (last ? last.parentElement?.nextSibling : this.#root.firstChild)?.firstChild;
      if (!present) this.#lastPart(entry.node).append(entry.node);
      else if (present !== entry.node) present.before(entry.node);
      this.#drawn.push(entry);
    }
  }

  /**
   * A part begins only with a visitor's message: a screen reader would read out an answer that is
   * still streaming.
   * @param {HTMLElement} next
   */
  #lastPart(next) {
    const part = this.#root.lastElementChild;
    if (part && (part.childElementCount < PART_ENTRIES || !next.matches(".user"))) return part;
    return this.#root.appendChild(element("div", { className: "part" }));
  }
}
