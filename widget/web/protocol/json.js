/**
 * JSON whose numbers stay as they were written. JavaScript would round an id of 64 bits, so such a
 * number is parsed to a `JSON.rawJSON`, which `JSON.stringify` writes out unchanged.
 */

const { rawJSON, isRawJSON } = /** @type {any} */ (JSON);
// Up to 15 digits always survive.
const LONG = /[\d.]{16}/;
// A browser without `rawJSON` has lost the digits already, and must not pass on a near miss.
const LOST = "(a number too long for this browser)";

/** @param {string} number */
const digits = (number) => number.replace(/e.*|\D/gi, "").replace(/^0+|0+$/g, "");

/** @param {string} text */
export function parseExact(text) {
  if (!LONG.test(text)) return JSON.parse(text);
  /** @type {(key: string, value: unknown, context?: {source: string}) => unknown} */
  const revive = (_, value, context) => {
    if (typeof value !== "number") return value;
    const source = context?.source ?? String(value);
    const exact = /^-?\d+$/.test(source)
      ? Number.isSafeInteger(value)
      : digits(source) === digits(String(value));
    return exact ? value : (rawJSON?.(source) ?? LOST);
  };
  return JSON.parse(text, revive);
}

/**
 * A copy of `data` for the site's JavaScript, with each such number as a string of its digits.
 * @param {unknown} data
 * @param {(digits: string) => void} [found] Hears of each.
 */
export function forScripts(data, found) {
  const text = JSON.stringify(data, (_, value) => {
    if (value !== LOST && !isRawJSON?.(value)) return value;
    found?.(value.rawJSON ?? value);
    return value.rawJSON ?? value;
  });
  return text && JSON.parse(text);
}

/** @param {unknown} value Whether it is a number written as text, which is how a Decimal travels. */
export const isNumeral = (value) =>
  typeof value === "string" && /^-?\d+(\.\d+)?(e[-+]?\d+)?$/i.test(value);
