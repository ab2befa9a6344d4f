/** Sorts a table's rows, and writes them as CSV. */

import { isNumeral } from "../../protocol/json.js";
import { amountOf, numberReader } from "./amounts.js";
import { isEmpty, sampleOf } from "./columns.js";
import { momentOf } from "./dates.js";
import { bySlice, sorted } from "./slices.js";

/** @typedef {import("../../protocol/types.js").Cell} Cell */

// Finds where a spreadsheet would see a formula: at the start of a cell, or after a ";", tab or
// line break at which some spreadsheets start a new cell.
const FORMULA = /(^|[;\t\r\n])(?=[\s"]*[=+\-@＝＋－＠])|^(?=[\t\r])/g;
// An amount such as "-R1" or "-A$1" is also a reference to a spreadsheet's cell.
const REFERENCE = /[a-z]\$?\d/i;

/**
 * Returns the rows sorted by a column. In ascending order numbers and dates come before text. Empty
 * cells come last in either direction.
 * @param {Cell[][]} rows
 * @param {number} column
 * @param {1 | -1} direction
 */
export async function sortedBy(rows, column, direction) {
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  const numberOf = numberReader(sampleOf(rows, column));
  /** @param {Cell} cell */
  const valueOf = (cell) => momentOf(cell)?.time ?? numberOf(cell);
  const slices = await bySlice(rows, (slice) =>
    slice.map((row) => ({ row, cell: row[column], number: valueOf(row[column]) })),
  );
  const keyed = await sorted(slices.flat(), (a, b) => {
    if (a.cell === b.cell) return 0;
    if (isEmpty(a.cell) || isEmpty(b.cell)) return +isEmpty(a.cell) - +isEmpty(b.cell);
    const [aText, bText] = [Number.isNaN(a.number), Number.isNaN(b.number)];
    if (aText !== bText) return direction * (+aText - +bText);
    // Two long ids can round to the same number, so break a tie by comparing their digits.
    const byDigits = () => (a.number < 0 ? -1 : 1) * compare(`${a.cell}`, `${b.cell}`);
    return direction * (a.number - b.number || byDigits());
  });
  return keyed.map(({ row }) => row);
}

/** @param {Cell} cell */
const isNumber = (cell) =>
  typeof cell === "number" || isNumeral(cell) || (!!amountOf(cell) && !REFERENCE.test(`${cell}`));

/**
 * Returns a cell as a CSV field, with an apostrophe before anything that could run as a formula. A
 * number's sign is no such thing.
 * @param {Cell} cell
 */
function field(cell) {
  const given = `${cell ?? ""}`;
  const text = given.search(FORMULA) < 0 || isNumber(cell) ? given : given.replace(FORMULA, "$&'");
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/**
 * Returns the parts of a CSV file.
 * @type {(columns: string[], rows: Cell[][]) => Promise<BlobPart[]>}
 */
export async function csv(columns, rows) {
  /**
   * Writes rows as lines. An empty row becomes `""`, because readers skip blank lines.
   * @param {Cell[][]} slice
   */
  const lines = (slice) =>
    new Blob([slice.map((row) => `${row.map(field).join(",") || '""'}\r\n`).join("")]);
  // Excel reads UTF-8 only if the file starts with a byte order mark.
  return ["\ufeff", lines([columns]), ...(await bySlice(rows, lines, 2000))];
}
