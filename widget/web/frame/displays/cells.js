/** The order of a table's cells, and their form in a CSV file. */

import { isNumeral } from "../../protocol/json.js";
import { bySlice, sorted } from "./slices.js";

/** @typedef {import("../../protocol/types.js").Cell} Cell */

// What a spreadsheet would run: at the start of a cell, or where one that splits at ";" or a tab would start one.
const FORMULA = /(^|[;\t\r\n])(?=[\s"]*[=+\-@＝＋－＠])|^(?=[\t\r])/g;
// An amount as sites write it, such as "$1,200.50" or "12%".
const AMOUNT = /^[-+]?\p{Sc}? ?-?(\d{1,3}(,\d{3})+|\d+)(\.\d+)? ?[\p{Sc}%]?$/u;

/** @param {Cell} cell */
const isEmpty = (cell) => cell === null || cell === "";

/** @type {(cell: Cell) => number} NaN for text. A Decimal, and a whole number of 64 bits, come as numerals. */
export function numberOf(cell) {
  if (typeof cell === "number" || isNumeral(cell)) return Number(cell);
  return typeof cell === "string" && AMOUNT.test(cell) ? Number(cell.replace(/[^-\d.]/g, "")) : NaN;
}

/** @type {(rows: Cell[][], column: number) => boolean} */
export const isNumeric = (rows, column) =>
  rows.every((row) => isEmpty(row[column]) || !Number.isNaN(numberOf(row[column])));

/**
 * Numbers come before text, and empty cells last in either direction.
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
    // Long ids can round to one number, and still differ in their digits.
    const byDigits = () => (a.number < 0 ? -1 : 1) * compare(`${a.cell}`, `${b.cell}`);
    return direction * (a.number - b.number || byDigits());
  });
  return keyed.map(({ row }) => row);
}

/** @param {Cell} cell */
function field(cell) {
  const text =
    typeof cell === "string" && !isNumeral(cell) ? cell.replace(FORMULA, "$&'") : `${cell ?? ""}`;
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** @type {(columns: string[], rows: Cell[][]) => Promise<BlobPart[]>} */
export async function csv(columns, rows) {
  /** @param {Cell[][]} slice A line with nothing on it would not count as a row. */
  const lines = (slice) =>
    new Blob([slice.map((row) => `${row.map(field).join(",") || '""'}\r\n`).join("")]);
  // Without the mark, Excel does not read UTF-8.
  return ["\ufeff", lines([columns]), ...(await bySlice(rows, lines, 2000))];
}
