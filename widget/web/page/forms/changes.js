/** What one call has changed in a form. It marks those fields, and can put them back. */

import { isSame } from "./controls.js";
import { boxesOf, isOpen } from "./fields.js";
import { removeRow } from "./inlines.js";
import { holdsMark, isMarked, mark } from "./marks.js";
import { isWriting, withoutSubmitting } from "./no-submit.js";

/**
 * @typedef {import("./controls.js").Field} Field
 * @typedef {import("./controls.js").Value} Value
 * @typedef {{field: Field, before: Value, after: Value, wasMarked: boolean}} Change
 */

/**
 * Resolves in a new task, by when a framework has drawn what the last event changed. A message is
 * used because a background tab slows its timers.
 */
export const nextTask = () =>
  new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(0);
  });

export class Changes {
  /**
   * The inline rows that the call added.
   * @type {Element[]}
   */
  rows = [];
  /** @type {Change[]} */
  #changes = [];
  /**
   * The controls that the visitor has changed since the call.
   * @type {Set<EventTarget | null>}
   */
  #typedIn = new Set();
  #life = new AbortController();

  get isEmpty() {
    return !this.#changes.length;
  }

  /** @type {(field: Field, before: Value, after: Value) => void} */
  add(field, before, after) {
    this.#changes.push({ field, before, after, wasMarked: isMarked(field) });
  }

  /** Marks the fields, and brings the first into view. */
  show() {
    this.#removeUnusedRows(this.#changes);
    if (this.isEmpty) return;
    for (const { field } of this.#changes) {
      mark(field, true);
      unfold(field.controls[0]);
    }
    addEventListener("input", (event) => this.#noteTyping(event), {
      capture: true,
      signal: this.#life.signal,
    });
    boxesOf(this.#changes[0].field)[0].scrollIntoView({ block: "center", inline: "nearest" });
  }

  /** Puts back each field that nobody has changed since. Resolves to whether that was all. */
  undo() {
    return withoutSubmitting(async () => {
      /** @type {Change[]} */
      const kept = [];
      // This is decided first, because restoring one field may make the page change another.
      const untouched = new Set(this.#changes.filter((change) => this.#isUntouched(change)));
      for (const change of this.#changes) {
        const { field, before, wasMarked } = change;
        if (untouched.has(change)) {
          field.write(before);
          await nextTask();
          mark(field, wasMarked);
        }
        if (!untouched.has(change) || !isSame(field.read(), before)) kept.push(change);
      }
      this.#removeUnusedRows(kept);
      this.#life.abort();
      return !kept.length;
    });
  }

  /** Takes the marks away, and leaves the values. */
  forget() {
    for (const { field } of this.#changes) mark(field, false);
    this.#life.abort();
  }

  /** @param {Change} change */
  #isUntouched({ field, after }) {
    const isAsLeft = field.controls.every((c) => isOpen(c) && !this.#typedIn.has(c));
    return isAsLeft && isSame(field.read(), after);
  }

  /** @param {Event} event */
  #noteTyping({ isTrusted, target }) {
    // The click with which a later call ticks a box also fires a trusted `input`.
    if (isTrusted && !isWriting()) this.#typedIn.add(target);
  }

  /** @param {Change[]} staying The changes that are still in the form. */
  #removeUnusedRows(staying) {
    const inUse = [...this.#typedIn, ...staying.map(({ field }) => field.controls[0])];
    /** @param {Element} row */
    const isUsed = (row) =>
      holdsMark(row) || inUse.some((c) => c instanceof Node && row.contains(c));
    // Only rows at the end go, because removing another would renumber the fields after it.
    for (let row; (row = this.rows.at(-1)) && !isUsed(row); this.rows.pop()) removeRow(row);
  }
}

/** @param {Element} control */
function unfold(control) {
  for (let fold; (fold = control.closest("details:not([open])"));) fold.setAttribute("open", "");
}
