/** Turns what a JavaScript handler returns into JSON. */

import { maxResultDepth } from "../../../../sdk/pagehand/_contract/rules.json";

/**
 * Returns the JSON of a result. Unlike JSON.stringify, this throws for a value that would be lost
 * silently, such as an element or a Response, which would become `{}`.
 * @param {unknown} result
 */
export function serialize(result) {
  return JSON.stringify(plain(result, 0));
}

/**
 * Converts a value to plain JSON data.
 * @param {any} value
 * @param {number} depth
 * @returns {unknown}
 */
function plain(value, depth) {
  if (depth > maxResultDepth) {
    throw new TypeError(`it contains itself, or is over ${maxResultDepth} levels deep`);
  }
  if (value instanceof Date) return JSON.parse(JSON.stringify(value));
  // Old libraries put a `toJSON` that returns JSON text on every array, string or object. Use only
  // a `toJSON` that is particular to this kind of object.
  const { toJSON } =
    typeof value === "object" && value && !Array.isArray(value) ? value : { toJSON: null };
  if (typeof toJSON === "function" && toJSON !== /** @type {any} */ ({}).toJSON)
    value = value.toJSON();
  if (value == null) return null;
  if (typeof value === "bigint") return String(value);
  if (["string", "boolean", "number"].includes(typeof value)) return value;
  if (Array.isArray(value) || value instanceof Set) {
    return Array.from(value, (item) => plain(item, depth + 1));
  }
  const type = Object.prototype.toString.call(value).slice(8, -1);
  if (type !== "Object" && type !== "Map") {
    throw new TypeError(`a value of type ${type} has no JSON form`);
  }
  /** @type {[unknown, unknown][]} */
  const entries = type === "Map" ? [...value] : Object.entries(value);
  return Object.fromEntries(
    entries
      .filter(([, item]) => item !== undefined && typeof item !== "function")
      .map(([key, item]) => [key, plain(item, depth + 1)]),
  );
}
