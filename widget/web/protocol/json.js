/**
 * JSON whose numbers stay as they were written. JavaScript would round an id of 64 bits, so such a
 * number is parsed to a `JSON.rawJSON`, which `JSON.stringify` writes out unchanged.
 */

const { rawJSON, isRawJSON } = /** @type {any} */ (JSON);
// A number of up to 15 digits survives parsing, so text without a longer one needs no special care.
const LONG = /[\d.]{16}/;
// A browser without `rawJSON` has already rounded the number. This text takes the number's place,
// because a slightly wrong id could name another record.
const LOST = "(a number too long for this browser)";

/**
 * Returns a number's significant digits.
 * @param {string} number
 */
const digits = (number) => number.replace(/e.*|\D/gi, "").replace(/^0+|0+$/g, "");

/**
 * Like `JSON.parse`, but a number that JavaScript would round keeps its digits.
 * @param {string} text
 */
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
 * Copies `data` for the site's JavaScript. Each number that JavaScript would round becomes a string
 * of its digits.
 * @param {unknown} data
 * @param {(digits: string) => void} [found] Called with each such number.
 */
export function forScripts(data, found) {
  const text = JSON.stringify(data, (_, value) => {
    if (value !== LOST && !isRawJSON?.(value)) return value;
    found?.(value.rawJSON ?? value);
    return value.rawJSON ?? value;
  });
  return text && JSON.parse(text);
}

/**
 * Returns JSON with sorted keys, for comparing two values.
 * @param {unknown} data
 */
export const canonical = (data) =>
  JSON.stringify(data, (_, value) =>
    value && Object.getPrototypeOf(value) === Object.prototype
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value,
  );

/**
 * Whether a value is a number written as text, which is how Python's Decimal is sent.
 * @param {unknown} value
 */
export const isNumeral = (value) =>
  typeof value === "string" && /^-?\d+(\.\d+)?(e[-+]?\d+)?$/i.test(value);
