/** Sorts a table's rows, and writes them as CSV. */

import { isNumeral } from "../../protocol/json.js";
import { bySlice, sorted } from "./slices.js";

/** @typedef {import("../../protocol/types.js").Cell} Cell */

// Finds where a spreadsheet would see a formula: at the start of a cell, or after a ";", tab or
// line break at which some spreadsheets start a new cell.
const FORMULA = /(^|[;\t\r\n])(?=[\s"]*[=+\-@＝＋－＠])|^(?=[\t\r])/g;
// An amount as sites write it, such as "$1,200.50" or "12%".
const AMOUNT = /^[-+]?\p{Sc}? ?-?(\d{1,3}(,\d{3})+|\d+)(\.\d+)? ?[\p{Sc}%]?$/u;

/** @param {Cell} cell */
const isEmpty = (cell) => cell === null || cell === "";

/**
 * Returns a cell's numeric value, or NaN for text. Decimals and 64-bit integers arrive as strings
 * of digits.
 * @type {(cell: Cell) => number}
 */
export function numberOf(cell) {
  if (typeof cell === "number" || isNumeral(cell)) return Number(cell);
  return typeof cell === "string" && AMOUNT.test(cell) ? Number(cell.replace(/[^-\d.]/g, "")) : NaN;
}

/**
 * Whether every cell of a column is a number or empty.
 * @type {(rows: Cell[][], column: number) => boolean}
 */
export const isNumeric = (rows, column) =>
  rows.every((row) => isEmpty(row[column]) || !Number.isNaN(numberOf(row[column])));

/**
 * Returns the rows sorted by a column. In ascending order numbers come before text. Empty cells
 * come last in either direction.
 * @param {Cell[][]} rows
 * @param {number} column
 * @param {1 | -1} direction
 */
export async function sortedBy(rows, column, direction) {
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  const slices = await bySlice(rows, (slice) =>
    slice.map((row) => ({ row, cell: row[column], number: numberOf(row[column]) })),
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

/**
 * Returns a cell as a CSV field, with an apostrophe before anything that could run as a formula.
 * @param {Cell} cell
 */
function field(cell) {
  const text =
    typeof cell === "string" && !isNumeral(cell) ? cell.replace(FORMULA, "$&'") : `${cell ?? ""}`;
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
