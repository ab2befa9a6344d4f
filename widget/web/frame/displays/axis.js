/** Lays out a chart's x axis, which has labels, numbers or dates. */

import { momentOf } from "./dates.js";
import { scaleOf } from "./series.js";

/**
 * @typedef {import("../../protocol/types.js").Cell} Cell
 * @typedef {object} Axis
 * @property {number[]} places Where each row lies along the axis, or NaN.
 * @property {string[]} [labels] The labels of an axis that is not to scale.
 * @property {boolean} [isTitled] Whether the axis needs its column's name to be understood.
 * @property {object} scale Chart.js's options for the scale.
 * @property {object} ticks Chart.js's options for its ticks.
 */

const LABEL_CHARS = 16;
// A date's label needs about this much room for each character, with the space after it.
const CHAR_PX = 7;
// The y axis takes about this much of a chart's width.
const Y_AXIS_PX = 50;

/**
 * Numbers and dates are spaced by their value. Other values, and all bars, are spaced evenly.
 * @param {import("./series.js").ChartData} data
 * @param {(x: Cell) => string} write Writes an x value for the visitor.
 * @returns {Axis}
 */
export function axisOf({ type, rows }, write) {
  const { places, isTime } = (type !== "bar" && scaleOf(rows)) || {};
  const xs = rows.map(([x]) => x);
  if (!places) return labelAxis(type, xs, write);
  if (isTime) return timeAxis(places, (at) => isolated(write(xs[at])));
  const isWhole = places.every((place) => Number.isInteger(place) || Number.isNaN(place));
  return {
    places,
    isTitled: true,
    scale: { type: "linear", bounds: type === "line" ? "data" : "ticks" },
    ticks: {
      precision: isWhole ? 0 : undefined,
      callback: (/** @type {number} */ place) => write(+place.toPrecision(12)),
    },
  };
}

/**
 * Lets text run in its own direction. The canvas runs left to right, which garbles an Arabic date.
 * @param {string} text
 */
export const isolated = (text) => `\u2068${text}\u2069`;

/** @type {(type: string, xs: Cell[], write: (x: Cell) => string) => Axis} */
function labelAxis(type, xs, write) {
  const spaced = type === "scatter" ? [...new Set(xs)] : xs;
  const labels = spaced.map((x) => `${x ?? ""}`);
  const placeOf = new Map(spaced.map((x, at) => [x, at]));
  /** @param {number} at */
  function callback(at) {
    const text = write(spaced[at]);
    const isLong = text.length > LABEL_CHARS && !momentOf(spaced[at]);
    return isolated(isLong ? `${text.slice(0, LABEL_CHARS - 1)}…` : text);
  }
  return {
    places: xs.map((x, at) => (type === "scatter" ? (placeOf.get(x) ?? at) : at)),
    labels,
    scale: { type: "category", offset: type !== "line" },
    ticks: { callback },
  };
}

/**
 * The ticks are as many of the rows' own dates as have room, so each names a date that has a value.
 * @type {(places: number[], labelOfRow: (at: number) => string) => Axis}
 */
function timeAxis(places, labelOfRow) {
  const times = places.filter(Number.isFinite).sort((a, b) => a - b);
  const span = times[times.length - 1] - times[0];
  /** @param {number} time */
  const callback = (time) => labelOfRow(places.indexOf(time));
  /** @param {import("chart.js").Scale} scale */
  function afterBuildTicks(scale) {
    const width = Math.max(scale.chart.width - Y_AXIS_PX, 1);
    const gap = (span * callback(times[0]).length * CHAR_PX) / width;
    const kept = [times[0]];
    for (const time of times) if (time - kept[kept.length - 1] > gap) kept.push(time);
    // The last date says where the axis ends, so it takes the place of a tick that is too close.
    if (kept.length > 1) kept[kept.length - 1] = times[times.length - 1];
    scale.ticks = kept.map((value) => ({ value }));
  }
  return {
    places,
    scale: { type: "linear", bounds: "data", afterBuildTicks },
    ticks: { callback, autoSkip: false },
  };
}
