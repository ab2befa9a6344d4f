/** Outlines the fields that a call has filled, until the visitor changes them. */

import { isSame } from "./controls.js";
import { boxesOf } from "./fields.js";
import css from "./marks.css";
import { isWriting } from "./no-submit.js";

/** @typedef {import("./controls.js").Field} Field */

const MARK = "data-pagehand-filled";
// A widget such as Select2 changes its control with no `input` event.
const VISITOR_ACTS = ["input", "click", "mouseup", "keyup"];
const sheet = new CSSStyleSheet();
sheet.replaceSync(css);

/**
 * The marked fields by their first controls, with what a call last left in each.
 * @type {Map<Element, {field: Field, value: import("./controls.js").Value}>}
 */
const marked = new Map();

/** @param {Field} field */
export const isMarked = (field) => marked.has(field.controls[0]);

/** @param {Element} element */
export const holdsMark = (element) => !!element.querySelector(`[${MARK}]`);

/** @type {(field: Field, on: boolean) => void} */
export function mark(field, on) {
  for (const box of boxesOf(field)) box.toggleAttribute(MARK, on);
  if (!on) return void marked.delete(field.controls[0]);
  marked.set(field.controls[0], { field, value: field.read() });
  if (!document.adoptedStyleSheets.includes(sheet)) document.adoptedStyleSheets.push(sheet);
  for (const type of VISITOR_ACTS) addEventListener(type, onAct, true);
}

/** The fields are looked at once the page's own listeners have run. */
const onAct = () => void (isWriting() || setTimeout(unmarkChanged));

function unmarkChanged() {
  for (const [control, { field, value }] of marked) {
    if (!control.isConnected || !isSame(field.read(), value)) mark(field, false);
  }
}
