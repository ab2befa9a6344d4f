/** Decides from a column's heading and cells how they are written for the visitor. */

import { isNumeral } from "../../protocol/json.js";
import { numberReader } from "./amounts.js";
import { dateWriter } from "./dates.js";

/** @typedef {import("../../protocol/types.js").Cell} Cell */

// A long table is judged by this many of a column's cells.
const SAMPLE_CELLS = 200;
// A float's digits beyond these are only the noise of binary arithmetic, as in 0.1 + 0.2.
const FLOAT_DIGITS = 15;
// A numeral that starts with a needless zero is a code, and one with an exponent is short already.
const DECIMAL = /^-?(0|[1-9]\d*)(\.(?<fraction>\d{1,20}))?$/;
// These words of a heading mark numbers that name things, and numbers that measure them.
const LABEL = /\b(id|no|nr|code|sku|ref|zip|phone|version|year|lat|latitude|lon|lng|longitude)s?$/;
const QUANTITY = RegExp(
  "\\b(amount|average|avg|balance|budget|byte|cent|cost|count|dollar|euro|fee|income|mean|" +
    "number of|population|price|profit|qty|quantity|revenue|salary|sales|size|spend|spent|stock|" +
    "subtotal|sum|total|units|views|visits|volume)s?\\b(?! (number|num)$)",
);

/** @param {Cell} cell */
export const isEmpty = (cell) => cell === null || cell === "";

/**
 * Returns the first cells of a column that are not empty.
 * @type {(rows: Cell[][], column: number) => Cell[]}
 */
export function sampleOf(rows, column) {
  const sample = [];
  for (const row of rows) {
    if (!isEmpty(row[column] ?? null) && sample.push(row[column]) === SAMPLE_CELLS) break;
  }
  return sample;
}

/**
 * Returns the locale of numbers and dates: the chat's language or, where that is English, the
 * browser's own. English is also the chat's language wherever it has no translation.
 */
export function visitorLocale() {
  const { lang } = document.documentElement;
  try {
    const { language, baseName } = new Intl.Locale(lang);
    return language === "en" ? undefined : baseName;
  } catch {
    return undefined; // The page's `lang` is missing, or is no language.
  }
}

/**
 * Describes how a column is shown.
 *
 * A whole number may be an id or a year, which must never be grouped. So whole numbers are grouped
 * only where a chart, the heading or a fraction in the column shows them to be quantities.
 * @param {string} heading
 * @param {Cell[]} sample
 * @param {{locale?: string, isDrawn?: boolean}} where `isDrawn`: the column is a chart's y.
 * @returns {{isLabel: boolean, isNumeric: boolean, write: (cell: Cell) => string}} `isLabel`: the
 *   heading says that the column's numbers name things, and do not measure them.
 */
export function describeColumn(heading, sample, { locale, isDrawn = false }) {
  const words = heading
    .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
    .replace(/[^\p{L}]+/gu, " ")
    .trim()
    .toLowerCase();
  const isLabel = LABEL.test(words) && !/\b(per|this|last) year$/.test(words);
  const hasNumerals = sample.every((cell) => typeof cell === "number" || isNumeral(cell));
  /** @param {Cell} cell */
  const isNumber = (cell) => typeof cell === "number" || (hasNumerals && isNumeral(cell));
  /** @param {Cell} cell */
  const hasFraction = (cell) => isNumber(cell) && `${cell}`.includes(".");
  const isQuantity = isDrawn || QUANTITY.test(words) || sample.some(hasFraction);
  const [numberOf, writeDate] = [numberReader(sample), dateWriter(sample, locale)];
  return {
    isLabel,
    isNumeric: sample.every((cell) => !Number.isNaN(numberOf(cell))),
    write: (cell) =>
      !isLabel && isNumber(cell) && (isQuantity || hasFraction(cell))
        ? writeNumber(cell, locale)
        : (writeDate(cell) ?? `${cell ?? ""}`),
  };
}

/**
 * Writes a number with the locale's marks. A numeral keeps every digit, and its trailing zeros.
 * @type {(cell: Cell, locale: string | undefined) => string}
 */
function writeNumber(cell, locale) {
  const isFloat = typeof cell === "number" && !Number.isInteger(cell);
  const text = `${isFloat ? Number(cell.toPrecision(FLOAT_DIGITS)) : cell}`;
  const match = DECIMAL.exec(text);
  if (!match) return text;
  const minimumFractionDigits = match.groups?.fraction?.length ?? 0;
  // Given text, `format` is exact where a number would be rounded.
  return new Intl.NumberFormat(locale, { minimumFractionDigits }).format(/** @type {any} */ (text));
}
