/**
 * The entry point of chart.js: Chart.js, with only the parts that our three kinds of chart need.
 */

import {
  BarController,
  BarElement,
  CategoryScale,
  Chart,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  ScatterController,
  Tooltip,
} from "chart.js";
import { isNumeral } from "../../protocol/json.js";

/**
 * @typedef {{type: "bar" | "line" | "scatter", x: string, y: string[], rows:
 *   import("./cells.js").Cell[][]}} Data
 */

Chart.register(
  BarController,
  BarElement,
  CategoryScale,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  ScatterController,
  Tooltip,
);
Chart.defaults.font = { ...Chart.defaults.font, family: "system-ui, sans-serif", size: 11 };

// With more rows than this, a line's dots would hide the line, so they are left out.
const DOTTED_ROWS = 40;
const LABEL_CHARS = 16;

/**
 * Draws a chart. Drawing waits until the canvas is visible, because the colours come from CSS.
 * @param {HTMLCanvasElement} canvas
 * @param {Data} data
 * @param {HTMLElement[]} swatches The legend's swatches, each of which has its series' colour.
 * @param {AbortSignal} signal
 */
export function plot(canvas, data, swatches, signal) {
  /** @type {Chart | undefined} */
  let chart;
  function draw() {
    if (!canvas.offsetParent) return;
    chart?.destroy();
    const { color, borderTopColor } = getComputedStyle(canvas);
    chart = new Chart(
      canvas,
      configOf(
        data,
        swatches.map((swatch) => getComputedStyle(swatch).color),
        color,
        borderTopColor,
      ),
    );
  }
  const shown = new ResizeObserver(() => chart ?? draw());
  shown.observe(canvas);
  matchMedia("(prefers-color-scheme: dark)").addEventListener(
    "change",
    () => {
      chart = void chart?.destroy();
      draw();
    },
    { signal },
  );
  signal.addEventListener("abort", () => {
    shown.disconnect();
    chart?.destroy();
  });
}

/**
 * Builds the Chart.js configuration. `ink` is the colour of text, and `rule` that of grid lines.
 * @type {(data: Data, colors: string[], ink: string, rule: string) =>
 *   import("chart.js").ChartConfiguration<any>}
 */
function configOf({ type, x, y, rows }, colors, ink, rule) {
  const labels = rows.map(([label]) => `${label ?? ""}`);
  // Numeric x values are spaced by their value. Other values, and all bars, are spaced evenly.
  const isNumericAxis =
    type !== "bar" &&
    rows.every(
      ([at]) => typeof at === "number" || (type === "scatter" && (at === null || isNumeral(at))),
    );
  const places = type === "scatter" ? [...new Set(labels)] : labels;
  const placeOf = new Map(places.map((label, at) => [label, at]));
  const datasets = y.map((label, series) => {
    const points = rows.map((row, at) => ({
      x: isNumericAxis
        ? Number(row[0] ?? NaN)
        : type === "scatter"
          ? (placeOf.get(labels[at]) ?? at)
          : at,
      y: Number(row[series + 1] ?? NaN),
      row,
    }));
    const color = colors[series];
    return {
      label,
      data: isNumericAxis
        ? points.filter((point) => !Number.isNaN(point.x)).sort((a, b) => a.x - b.x)
        : points,
      ...{
        backgroundColor: color,
        hoverBackgroundColor: color,
        borderColor: color,
        hoverBorderColor: color,
      },
      ...(type === "bar"
        ? { borderRadius: rows.length > DOTTED_ROWS ? 0 : 3, maxBarThickness: 72 }
        : {
            borderWidth: type === "line" ? 2 : 0,
            pointRadius: type === "line" && rows.length > DOTTED_ROWS ? 0 : 3,
          }),
    };
  });
  /**
   * Formats a label of the x axis. Numbers get no separators, so that a year does not read "2,024".
   * @param {number} at
   */
  const tick = (at) =>
    isNumericAxis
      ? `${+at.toPrecision(12)}`
      : places[at].length > LABEL_CHARS
        ? `${places[at].slice(0, LABEL_CHARS - 1)}…`
        : places[at];
  const isIntegerAxis = isNumericAxis && rows.every(([at]) => Number.isInteger(Number(at)));
  return {
    type,
    data: { labels: isNumericAxis ? undefined : places, datasets },
    options: {
      animation: false,
      parsing: false,
      maintainAspectRatio: false,
      interaction: { mode: type === "scatter" ? "nearest" : "index", intersect: false },
      scales: {
        x: {
          type: isNumericAxis ? "linear" : "category",
          bounds: type === "line" ? "data" : "ticks",
          offset: type === "bar" || (type === "scatter" && !isNumericAxis),
          grid: { display: false },
          border: { color: rule },
          title: { display: isNumericAxis, text: x, color: ink },
          ticks: {
            color: ink,
            callback: tick,
            sampleSize: 20,
            maxRotation: 45,
            precision: isIntegerAxis ? 0 : undefined,
          },
        },
        y: {
          grid: { color: rule, drawTicks: false },
          border: { display: false },
          ticks: { color: ink, padding: 6, maxTicksLimit: 8 },
        },
      },
      plugins: {
        tooltip: {
          callbacks: {
            /** @type {(items: any[]) => string} */
            title: ([item]) => `${item?.raw.row[0] ?? ""}`,
            /**
             * Shows the value as the tool gave it, and not the rounded number that is drawn.
             * @type {(item: any) => string}
             */
            label: ({ raw, datasetIndex }) =>
              `${y[datasetIndex]}: ${raw.row[datasetIndex + 1] ?? ""}`,
          },
        },
      },
    },
  };
}
