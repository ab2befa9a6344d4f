/** Prepares a chart's rows: one column for each series, and a place on the x axis for each row. */

import { maxChartSeries } from "../../../../sdk/pagehand/_contract/rules.json";
import { isNumeral } from "../../protocol/json.js";
import { timeOf } from "./dates.js";

/**
 * @typedef {import("../../protocol/types.js").Cell} Cell
 * @typedef {object} ChartData
 * @property {"bar" | "line" | "scatter"} type
 * @property {string | null} title
 * @property {string} x
 * @property {string[]} y
 * @property {string} [series] The heading of the last column, if the rows are in long form.
 * @property {boolean} [stacked]
 * @property {string[]} columns
 * @property {Cell[][]} rows Each starts with its x, which its values follow.
 */

/**
 * Returns the rows' places on a scale, with NaN for an empty x. Returns undefined if the x values
 * are neither all numbers nor all dates.
 * @type {(rows: Cell[][]) => {places: number[], isTime: boolean} | undefined}
 */
export function scaleOf(rows) {
  /** @param {Cell} x */
  const numberOf = (x) => (typeof x === "number" || isNumeral(x) ? Number(x) : NaN);
  for (const read of [numberOf, timeOf]) {
    const places = rows.map(([x]) => read(x));
    const fits = places.every((place, at) => Number.isFinite(place) || rows[at][0] === null);
    if (fits && places.some(Number.isFinite)) return { places, isTime: read === timeOf };
  }
}

/**
 * Turns rows in long form into rows with a column for each series. Other charts stay as they are.
 * @type {(data: ChartData) => ChartData}
 */
export function widened(data) {
  if (data.series === undefined) return data;
  const names = [...new Set(data.rows.map(([, , name]) => name))];
  if (names.length > maxChartSeries) throw new RangeError("The chart has too many series.");
  /** @type {Map<Cell, Cell[]>} The latest row for each x. */
  const latest = new Map();
  /** @type {Cell[][]} */
  let rows = [];
  for (const [x, value, name] of data.rows) {
    const column = names.indexOf(name) + 1;
    let row = latest.get(x);
    // A scatter chart may have several dots of one series at the same x.
    if (!row || row[column] !== null) rows.push((row = [x, ...names.map(() => null)]));
    row[column] = value;
    latest.set(x, row);
  }
  // If the rows come one series after another, an x that the first series lacks would come last.
  const places = scaleOf(rows)?.places;
  if (places) {
    const placed = rows.map((row, at) => ({ row, place: places[at] }));
    rows = placed.sort((a, b) => (a.place || 0) - (b.place || 0)).map(({ row }) => row);
  }
  const y = names.map((name) => `${name ?? ""}` || "–");
  return { ...data, y, columns: [data.x, ...y], rows };
}
