/** What one call has changed in a form. It marks those fields, and can put them back. */

import { isSame } from "./controls.js";
import { boxesOf, isOpen } from "./fields.js";
import { removeRow } from "./inlines.js";
import css from "./marks.css";
import { isWriting, withoutSubmitting } from "./no-submit.js";

/**
 * @typedef {import("./controls.js").Field} Field
 * @typedef {import("./controls.js").Value} Value
 * @typedef {{field: Field, before: Value, after: Value, wasMarked: boolean}} Change
 */

const MARK = "data-pagehand-filled";
const sheet = new CSSStyleSheet();
sheet.replaceSync(css);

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
    const wasMarked = boxesOf(field)[0].hasAttribute(MARK);
    this.#changes.push({ field, before, after, wasMarked });
  }

  /** Marks the fields until the visitor changes them, and brings the first into view. */
  show() {
    this.#removeUnusedRows(this.#changes);
    if (this.isEmpty) return;
    if (!document.adoptedStyleSheets.includes(sheet)) document.adoptedStyleSheets.push(sheet);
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
      // The order of the page is kept, since one field's choices may depend on an earlier field.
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
    if (!isTrusted || isWriting()) return;
    this.#typedIn.add(target);
    const typed = this.#changes.find(({ field }) => field.controls.some((c) => c === target));
    if (typed) mark(typed.field, false);
  }

  /** @param {Change[]} staying The changes that are still in the form. */
  #removeUnusedRows(staying) {
    const inUse = [...this.#typedIn, ...staying.map(({ field }) => field.controls[0])];
    /** @param {Element} row */
    const isUsed = (row) =>
      row.querySelector(`[${MARK}]`) || inUse.some((c) => c instanceof Node && row.contains(c));
    // Only rows at the end go, because removing another would renumber the fields after it.
    for (let row; (row = this.rows.at(-1)) && !isUsed(row); this.rows.pop()) removeRow(row);
  }
}

/** @type {(field: Field, on: boolean) => void} */
function mark(field, on) {
  for (const box of boxesOf(field)) box.toggleAttribute(MARK, on);
}

/** @param {Element} control */
function unfold(control) {
  for (let fold; (fold = control.closest("details:not([open])"));) fold.setAttribute("open", "");
}
