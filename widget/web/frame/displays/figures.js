/** Draws the chart and image displays. */

import { chunk } from "../../protocol/chunk.js";
import { element } from "../view/dom.js";
import { addressOf, decode } from "./files.js";
import { enlargeable } from "./parts.js";
import { widened } from "./series.js";
import { grid } from "./table.js";

// displays.css defines this many series colours.
const COLORS = 8;
// Hues that are this many degrees apart never repeat, and differ most from their neighbours.
const GOLDEN_ANGLE = 137.5;

/**
 * Returns the legend's mark for a series, which has that series' colour.
 * @param {number} at
 */
function swatch(at) {
  const mark = element("i", { className: `series${at}` });
  if (at >= COLORS) mark.style.color = `oklch(${at % 2 ? 0.58 : 0.72} 0.13 ${at * GOLDEN_ANGLE})`;
  return mark;
}

/**
 * Draws a chart, with its data as a table for visitors who cannot see it.
 * @type {import("./main.js").Renderer}
 */
export async function chart(given, place) {
  const { strings } = place;
  const data = widened(given);
  const series = data.y;
  const title = given.title ?? given.y.join(", ");
  const canvas = element("canvas", { role: "img", ariaLabel: strings.display_chart });
  const area = element("div", { className: "plot", dir: "ltr" }, canvas);
  const swatches = series.map((_, at) => swatch(at));
  const legend = element(
    "ul",
    { className: "legend" },
    ...series.map((name, at) => element("li", {}, swatches[at], element("bdi", {}, name))),
  );
  legend.hidden = series.length < 2 && !data.title && !data.series;
  const { parts, resize } = grid({ ...data, title }, place);
  const details = element("details", {}, element("summary", {}, strings.chart_data), ...parts);
  try {
    /** @type {typeof import("./plot.js")} */ (await chunk("chart.js", import.meta.url)).plot(
      canvas,
      data,
      swatches,
      place.signal,
    );
  } catch (error) {
    console.error("Pagehand: a chart could not be drawn.", error);
    area.hidden = legend.hidden = details.open = true;
  }
  return enlargeable(
    element("figure", { ariaLabel: title }, legend, area, details),
    title,
    place,
    resize,
  );
}

/**
 * Draws a PNG image that a tool has made.
 * @type {import("./main.js").Renderer}
 */
export async function image({ title, data }, place) {
  const name = title ?? place.strings.display_image;
  const picture = element("img", {
    alt: name,
    src: addressOf(await decode(data), "image/png", place.signal),
  });
  // Wait for the image to load, so that it has its height before it enters the log.
  await new Promise((loaded, broken) =>
    Object.assign(picture, { onload: loaded, onerror: broken }),
  );
  return enlargeable(
    element("figure", { ariaLabel: name }, element("div", { className: "picture" }, picture)),
    name,
    place,
  );
}
