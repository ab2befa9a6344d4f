/** Turns what a visitor typed into the value that they meant, and never into another. */

import { parseExact } from "../../protocol/json.js";
import { validTag } from "./values.js";

const NUMBER = /^(?:\+|(-))?(?=\.?\d)0*(\d*)(?:\.(\d*))?(e[-+]?\d+)?$/i;
// In "1,000" or "1.000", the mark may part the thousands or begin the decimals.
const MAY_BE_THOUSANDS = /^[-+]?[1-9]\d{0,2}([.,])\d{3}$/;

/**
 * Reads a number as people write it: "03", "+3", ".5", in Japanese or Arabic digits, or with a
 * decimal comma where the language has one. Returns undefined for anything else.
 * @param {string} typed
 * @param {string} lang
 * @returns {unknown} A number, or a `JSON.rawJSON` if JavaScript would round it.
 */
export function readNumber(typed, lang) {
  const text = typed
    .normalize("NFKC")
    .trim()
    // In both sets of Arabic digits, the last four bits of the code are the digit's value.
    .replace(/[٠-٩۰-۹]/g, (digit) => `${digit.charCodeAt(0) % 16}`)
    .replace("٫", ".")
    .replace("−", "-");
  const decimalMark = (0.5).toLocaleString(validTag(lang)).includes(",") ? "," : ".";
  if ((MAY_BE_THOUSANDS.exec(text)?.[1] ?? decimalMark) !== decimalMark) return;
  const match = NUMBER.exec(text.replace(decimalMark, "."));
  if (!match) return;
  const [, sign = "", whole, decimals, exponent = ""] = match;
  const value = parseExact(`${sign}${whole || 0}${decimals ? `.${decimals}` : ""}${exponent}`);
  return value === Infinity || value === -Infinity ? undefined : value;
}

/**
 * Reads the text of a field that is not only for text. What does not fit the field's types stays
 * text, so that the check of the arguments names it.
 * @param {string} text
 * @param {string[]} types
 * @param {string} lang
 */
export function readValue(text, types, lang) {
  const isNumeric = (/** @type {string} */ type) => type === "integer" || type === "number";
  if (types.length && types.every(isNumeric)) return readNumber(text, lang) ?? text;
  let value;
  try {
    value = parseExact(text);
  } catch {
    return text;
  }
  // Where text fits too, as for a Decimal, "19.90" must keep its zero.
  const losesText =
    types.includes("string") && !/^[[{]/.test(text) && JSON.stringify(value) !== text;
  const isQuoted = types.includes("string") && (typeof value === "string" || value === null);
  return losesText || isQuoted ? text : value;
}

/**
 * Returns the visitor's wall-clock time at a moment, as a datetime-local input takes it.
 * @param {Date} moment
 */
export const wallClock = (moment) =>
  new Date(+moment - moment.getTimezoneOffset() * 60000).toJSON()?.slice(0, 19) ?? "";

/**
 * Returns the value of a datetime-local input in RFC 3339's form.
 * @param {string} typed
 * @param {boolean} isZoned Whether to add the visitor's offset from UTC at that time.
 */
export function readMoment(typed, isZoned) {
  const time = /T\d\d:\d\d$/.test(typed) ? `${typed}:00` : typed;
  if (!isZoned) return time;
  const minutes = -new Date(time).getTimezoneOffset() || 0;
  const offset = new Date(Math.abs(minutes) * 60000).toJSON().slice(11, 16);
  return `${time}${minutes < 0 ? "-" : "+"}${offset}`;
}
