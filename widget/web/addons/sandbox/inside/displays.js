/**
 * Checks the displays that the model's code shows. Only kinds that hold no address are allowed, so
 * that a display cannot send data anywhere.
 */

import {
  maxChartRows,
  maxFileBytes,
  maxTableRows,
} from "../../../../../sdk/pagehand/_contract/rules.json";

/** @typedef {(value: any) => boolean} Test */

/** @type {Test} */
const isText = (value) => typeof value === "string";
/** @type {Test} */
const isTitle = (value) => value === null || isText(value);
/** @type {Test} */
const isCell = (value) => value === null || typeof value !== "object";
/** @type {(test: Test, most?: number) => Test} */
const listOf =
  (test, most = Infinity) =>
  (value) =>
    Array.isArray(value) && value.length <= most && value.every(test);
/** @type {Test} */
const isBytes = (value) => isText(value) && atob(value).length <= maxFileBytes;

/** @type {Record<string, Record<string, Test>>} */
const KINDS = {
  table: { title: isTitle, columns: listOf(isText), rows: listOf(listOf(isCell), maxTableRows) },
  chart: {
    title: isTitle,
    type: (type) => ["bar", "line", "scatter"].includes(type),
    x: isText,
    y: listOf(isText),
    series: (series) => series === undefined || isText(series),
    stacked: (stacked) => stacked === undefined || stacked === true,
    columns: listOf(isText),
    rows: listOf(listOf(isCell), maxChartRows),
  },
  file: { name: isText, type: isText, data: isBytes },
  image: { title: isTitle, data: (data) => isBytes(data) && data.startsWith("iVBORw0KGg") },
};

/**
 * Returns a display's JSON with only the fields that its kind should have. Throws if the display is
 * malformed or of a forbidden kind.
 * @param {string} json
 */
export function inert(json) {
  const given = JSON.parse(json);
  const fields =
    isText(given.kind) && Object.hasOwn(KINDS, given.kind) ? Object.entries(KINDS[given.kind]) : [];
  if (!fields.length || !fields.every(([name, test]) => test(given[name])))
    throw new Error("it showed what it may not");
  return JSON.stringify({
    kind: given.kind,
    ...Object.fromEntries(fields.map(([name]) => [name, given[name]])),
  });
}
