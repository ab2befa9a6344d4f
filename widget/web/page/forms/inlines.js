/** The Django admin's inline rows, whose controls have names such as `items-0-title`. */

import { textOf } from "./labels.js";

const GROUP = ".js-inline-admin-formset";
const ROW = ".inline-related[id], tr.form-row";
// One call adds at most this many rows to an inline.
const MAX_ADDED = 50;

/** @param {Element} group */
const prefixOf = (group) => group.id.replace(/-group$/, "");

/** @param {Element} group */
const rowsOf = (group) => [...group.querySelectorAll(`:is(${ROW}):not(.empty-form)`)];

/**
 * The link "Add another", unless the inline is full.
 * @param {Element} group
 */
function addLinkOf(group) {
  const link = /** @type {HTMLElement | null} */ (group.querySelector(".add-row a"));
  return link?.parentElement?.style.display === "none" ? null : link;
}

/**
 * For a control in the unseen pattern from which the admin makes a new row, returns the name that
 * it will have in the next row, and the link that adds that row.
 * @param {import("./controls.js").Control} control
 */
export function inNextRow(control) {
  const group = control.closest(".empty-form")?.closest(GROUP);
  const link = group && addLinkOf(group);
  if (!link) return;
  return { name: control.name.replace("__prefix__", `${rowsOf(group).length}`), link };
}

/**
 * Says which inline and row a control is in, since its label is the same in every row.
 * @param {Element} control
 */
export function placeOf(control) {
  const [group, row] = [control.closest(GROUP), control.closest(ROW)];
  if (!group || !row) return "";
  const number = rowsOf(group).indexOf(row) + 1;
  const which = number ? `row ${number}` : "a new row (raise the name's number for more)";
  return `${textOf(group.querySelector("h2"))}, ${which}: `;
}

/**
 * Presses "Add another" until there is a row for each of these names. Returns the new rows.
 * @type {(form: HTMLFormElement, names: string[]) => Element[]}
 */
export function addRowsFor(form, names) {
  return [...form.querySelectorAll(GROUP)].flatMap((group) => {
    const prefix = `${prefixOf(group)}-`;
    const patterns = [...group.querySelectorAll(".empty-form [name]")];
    /** @param {string} name */
    function rowsNeededBy(name) {
      const [, number, rest] = /^(\d+)(-.+)/.exec(name.slice(prefix.length)) ?? [];
      const isField = patterns.some((c) => c.getAttribute("name") === `${prefix}__prefix__${rest}`);
      return name.startsWith(prefix) && isField ? Number(number) + 1 : 0;
    }
    const had = rowsOf(group).length;
    const needed = names.map(rowsNeededBy).filter((count) => count <= had + MAX_ADDED);
    for (let count = had; count < Math.max(0, ...needed); count++) addLinkOf(group)?.click();
    return rowsOf(group).slice(had);
  });
}

/** @param {Element} row One that `addRowsFor` added. */
export function removeRow(row) {
  /** @type {HTMLElement | null} */ (row.querySelector(".inline-deletelink"))?.click();
}
