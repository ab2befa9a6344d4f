/**
 * Finds the rows that the visitor has ticked. A checkbox that is one of a row's values, such as
 * "Active", selects nothing, and a form's values must not reach the model this way.
 */

import { IGNORED } from "../describe.js";

/** @typedef {{row: Element, box: Element}} Ticked `box` is the row itself if it has no checkbox. */

const ROW = "tr, [role=row], li, [role=listitem]";
const BOX = "input[type=checkbox], [role=checkbox]";
const TICKED =
  "input[type=checkbox]:checked, [role=checkbox][aria-checked=true], " +
  ":is(tr, [role=row])[aria-selected=true]";
const NO_DATA = `thead, tfoot, nav, ${IGNORED}`;

/**
 * Returns the ticked rows that are drawn, in the order of the page.
 * @returns {Ticked[]}
 */
export function tickedRows() {
  /** @type {Map<Element, Element>} */
  const boxes = new Map();
  for (const ticked of document.querySelectorAll(TICKED)) {
    const row = ticked.closest(ROW);
    if (!row || ticked.closest(NO_DATA) || !row.getClientRects().length) continue;
    if (row.querySelector("[role=columnheader], th[scope=col]")) continue;
    if (ticked === row || selectsRow(ticked, row)) boxes.set(row, ticked);
  }
  return [...boxes].map(([row, box]) => ({ row, box }));
}

/** @type {(box: Element, row: Element) => boolean} */
function selectsRow(box, row) {
  if (box.matches("[role=switch]")) return false;
  if (row.matches("li, [role=listitem]")) {
    // An item that holds nothing but a box and its label is a choice of a form or a filter.
    const label = /** @type {HTMLInputElement} */ (box).labels?.[0];
    return isFirst(box, row) && label?.textContent?.trim() !== row.textContent?.trim();
  }
  if (isFirst(box, row)) return true;
  // A column of boxes further along selects rows if its boxes share a name or have a "select all".
  const name = box.getAttribute("name");
  const column = box.closest("td")?.cellIndex ?? -1;
  if (row.closest("table")?.tHead?.rows[0]?.cells[column]?.querySelector(BOX)) return true;
  /** @param {Element | null} other */
  const shares = (other) => other?.querySelector(BOX)?.getAttribute("name") === name;
  return !!name && [row.previousElementSibling, row.nextElementSibling].some(shares);
}

/**
 * Whether a box comes before every other control of its row, and every text but the row's number.
 * @type {(box: Element, row: Element) => boolean}
 */
function isFirst(box, row) {
  const first = row.querySelector(`${BOX}, input:not([type=hidden]), select, textarea`);
  const before = new Range();
  before.setStart(row, 0);
  before.setEndBefore(box.closest("label") ?? box);
  return (first === box || !!first?.parentElement?.contains(box)) && !/\p{L}/u.test(`${before}`);
}
