/** Reads numbers and amounts as sites in any country write them, such as "1.249,00 €". */

import { isNumeral } from "../../protocol/json.js";

/**
 * @typedef {import("../../protocol/types.js").Cell} Cell
 * @typedef {object} Amount
 * @property {string} unit A unit in letters, such as "kr". It is empty for a sign or a currency's
 *   code, which are known to go with a number.
 * @property {Partial<Record<Mark, number>>} values Its value under each decimal mark that fits it.
 * @typedef {"." | ","} Mark
 */

const SIGN = "[-+]?";
const SYMBOL = String.raw`\p{L}{0,3}\p{Sc}\p{L}{0,2}`;
const WORD = String.raw`\p{L}[\p{L}.]{0,5}`;
const AMOUNT = RegExp(
  `^(?<sign>${SIGN})(?<before>${SYMBOL}|${WORD}(?= )|[A-Z]{3}|Rp|Rs\\.?|R|%|) ?(?<inner>${SIGN})` +
    String.raw`(?<digits>\d(?:[\d.,' ]*\d)?)(?:[.,][-–])? ?(?<after>${SYMBOL}|${WORD}|[%‰]|)$`,
  "u",
);
// Groups have three digits, except for India's, where only the last one has.
/** @type {Record<Mark, RegExp>} */
const DIGITS = {
  ".": /^(\d+|[1-9]\d{0,2}([,' ]\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d+)?$/,
  ",": /^(\d+|[1-9]\d{0,2}([.' ]\d{3})+)(,\d+)?$/,
};
const MARKS = /** @type {Mark[]} */ ([".", ","]);
const CURRENCIES = new Set(Intl.supportedValuesOf("currency"));
const LONGEST_CHARS = 60;
/** @type {Record<string, string>} */
const LOOKALIKES = { "’": "'", "٬": ",", "٫": ".", "٪": "%", "−": "-" };

/**
 * Returns the text with ASCII's digits, spaces and marks in place of those of other scripts.
 * @param {string} text
 */
const plain = (text) =>
  text
    .replace(/\p{Bidi_Control}/gu, "")
    .replace(/\p{Zs}/gu, " ")
    .replace(/[٠-٩۰-۹]/g, (digit) => `${digit.charCodeAt(0) % 16}`)
    .replace(/[’٬٫٪−]/g, (mark) => LOOKALIKES[mark])
    .replace(/^ +| +$/g, "");

/**
 * Reads a cell as an amount, or returns undefined if it is not the text of one.
 * @type {(cell: Cell) => Amount | undefined}
 */
export function amountOf(cell) {
  if (typeof cell !== "string" || cell.length > LONGEST_CHARS) return;
  const text = plain(cell);
  // Accountants put a negative amount in brackets.
  const isBracketed = text.startsWith("(") && text.endsWith(")");
  const parts = AMOUNT.exec(isBracketed ? text.slice(1, -1) : text)?.groups;
  if (!parts) return;
  const { sign, inner, before, digits, after } = parts;
  const factor = isBracketed || sign === "-" || inner === "-" ? -1 : 1;
  const fitting = MARKS.filter((mark) => DIGITS[mark].test(digits));
  if (!fitting.length) return;
  /** @param {Mark} mark */
  const valueWith = (mark) => {
    const [whole, fraction = "0"] = digits.split(mark);
    return factor * Number(`${whole.replace(/\D/g, "")}.${fraction}`);
  };
  const words = [before, after].filter(
    (word) => !/[\p{Sc}%‰]/u.test(word) && !CURRENCIES.has(word),
  );
  return {
    unit: words.join(""),
    values: Object.fromEntries(fitting.map((mark) => [mark, valueWith(mark)])),
  };
}

/**
 * Returns the function that gives the value of a column's cell, or NaN for text. The column decides
 * what one cell cannot: whether "1.249" has a decimal point, and whether "kr" is a unit.
 * @param {Cell[]} sample Some of the column's cells, none of them empty.
 * @returns {(cell: Cell) => number}
 */
export function numberReader(sample) {
  const amounts = sample.flatMap((cell) => amountOf(cell) ?? []);
  const units = new Set(amounts.map(({ unit }) => unit).filter(Boolean));
  const [unit] = units.size === 1 && amounts.length > sample.length / 2 ? units : [];
  const marks = amounts.map(({ values }) => /** @type {Mark[]} */ (Object.keys(values)));
  const mark = marks.find((fitting) => fitting.length === 1)?.[0];
  return (cell) => {
    // Decimals and 64-bit integers arrive as numerals, with a decimal point.
    if (typeof cell === "number" || (mark !== "," && isNumeral(cell))) return Number(cell);
    const amount = amountOf(cell);
    if (!amount || (amount.unit && amount.unit !== unit)) return NaN;
    // With nothing else to go by, three digits after a mark are a group, as in "1.249 €".
    const [grouped] = Object.values(amount.values).sort((a, b) => Math.abs(b) - Math.abs(a));
    return (mark && amount.values[mark]) ?? grouped;
  };
}
