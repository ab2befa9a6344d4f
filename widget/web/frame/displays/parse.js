/** Parses a display's JSON. Its rows can take megabytes, so they are parsed a slice at a time. */

import { forScripts, parseExact } from "../../protocol/json.js";
import { breathe } from "./slices.js";

const ROWS = ',"rows":[';
const SLICE_CHARS = 100_000;
const LONG_INTEGER = /[[,]-?\d{16}/;
const [QUOTE, BACKSLASH, CLOSE] = [...'"\\]'].map((character) => character.charCodeAt(0));

/**
 * Parses JSON, turning each integer that JavaScript would round into a string of its digits.
 * @param {string} json
 */
const read = (json) => (LONG_INTEGER.test(json) ? forScripts(parseExact(json)) : JSON.parse(json));

/**
 * Resolves to the display that the JSON describes.
 * @param {string} json
 */
export async function parse(json) {
  // Quotes inside a string are escaped, so this text can only be the key `rows`.
  const key = json.indexOf(ROWS);
  if (key < 0 || !json.endsWith("]]}")) return read(json);
  const slices = [];
  for (let from = key + ROWS.length; from < json.length - "]}".length;) {
    const to = endOfSlice(json, from);
    slices.push(read(`[${json.slice(from, to)}]`));
    from = to + ",".length;
    await breathe();
  }
  return { ...read(`${json.slice(0, key)}}`), rows: [].concat(...slices) };
}

/**
 * Returns the index just after the row that ends this slice. Cells are scalars, so any closing
 * bracket outside a string ends a row.
 * @type {(json: string, from: number) => number}
 */
function endOfSlice(json, from) {
  const last = json.length - "]}".length;
  let quoted = false;
  for (let at = from; at < last; at++) {
    const code = json.charCodeAt(at);
    if (code === BACKSLASH) at++;
    else if (code === QUOTE) quoted = !quoted;
    else if (code === CLOSE && !quoted && at - from > SLICE_CHARS) return at + 1;
  }
  return last;
}
