/** Reads the dates and times that cells hold as ISO 8601 text, and writes them for the visitor. */

/**
 * @typedef {import("../../protocol/types.js").Cell} Cell
 * @typedef {object} Moment
 * @property {number} time In milliseconds. A moment with no time zone is counted as in UTC.
 * @property {string} day The date as it was written.
 * @property {boolean} hasZone
 * @property {number} precision `DAY`, `MINUTE` or `SECOND`: the finest part that is not zero.
 */

const ISO = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(:\d\d(?:\.\d+)?)?(Z|[-+]\d\d(?::?\d\d)?)?)?$/;
const [DAY, MINUTE, SECOND] = [0, 1, 2];
const TIME_STYLES = /** @type {const} */ ([undefined, "short", "medium"]);

/**
 * Reads a cell as a date, or returns undefined if it is not one.
 * @type {(cell: Cell) => Moment | undefined}
 */
export function momentOf(cell) {
  const match = typeof cell === "string" && ISO.exec(cell);
  if (!match) return;
  const [, day, clock = "00:00", seconds = ":00", zone] = match;
  const offset = zone?.replace(/^(.\d\d):?(\d\d)?$/, (_, hours, rest = "00") => `${hours}:${rest}`);
  const time = Date.parse(`${day}T${clock}${seconds}${offset ?? "Z"}`);
  // `Date` would take 30 February for a day in March.
  if (Number.isNaN(time) || new Date(day).getUTCDate() !== Number(day.slice(-2))) return;
  const precision = /[1-9]/.test(seconds) ? SECOND : clock === "00:00" ? DAY : MINUTE;
  return { time, day, hasZone: !!zone, precision };
}

/**
 * Returns where a cell lies in time, or NaN. A month such as "2026-05" counts as its first day.
 * @param {Cell} cell
 */
export const timeOf = (cell) => (momentOf(cell) ?? momentOf(`${cell}-01`))?.time ?? NaN;

/**
 * Returns the function that writes a column's dates, and gives undefined for any other cell. A
 * column whose times are all midnight shows only days, since that is how pandas holds a date.
 * @param {Cell[]} sample Some of the column's cells.
 * @param {string | undefined} locale
 * @returns {(cell: Cell) => string | undefined}
 */
export function dateWriter(sample, locale) {
  const least = Math.max(DAY, ...sample.map((cell) => momentOf(cell)?.precision ?? DAY));
  /** @type {Record<string, Intl.DateTimeFormat>} */
  const formats = {};
  return (cell) => {
    const moment = momentOf(cell);
    if (!moment) return;
    const timeStyle = TIME_STYLES[Math.max(least, moment.precision)];
    // Only a time with a zone is moved to the visitor's. A day is the same day everywhere.
    const timeZone = timeStyle && moment.hasZone ? undefined : "UTC";
    const format = (formats[`${timeStyle} ${timeZone}`] ??= new Intl.DateTimeFormat(locale, {
      dateStyle: "medium",
      timeStyle,
      timeZone,
    }));
    return format.format(timeStyle ? moment.time : Date.parse(moment.day));
  };
}
