/** chart.js: Chart.js, with only the parts that the three kinds of chart need. */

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

/** @typedef {{type: "bar" | "line" | "scatter", x: string, y: string[], rows: import("./cells.js").Cell[][]}} Data */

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

// With more, a line's points would hide the line.
const DOTTED_ROWS = 40;
const LABEL_CHARS = 16;

/**
 * Draws once the canvas is on show, since its colours come from CSS.
 * @param {HTMLCanvasElement} canvas
 * @param {Data} data
 * @param {HTMLElement[]} swatches Each has the colour of its series.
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

/** @type {(data: Data, colors: string[], ink: string, rule: string) => import("chart.js").ChartConfiguration<any>} */
function configOf({ type, x, y, rows }, colors, ink, rule) {
  const labels = rows.map(([label]) => `${label ?? ""}`);
  // Numbers are spaced by their value. Anything else, and every bar, takes the next place.
  const measured =
    type !== "bar" &&
    rows.every(
      ([at]) => typeof at === "number" || (type === "scatter" && (at === null || isNumeral(at))),
    );
  const places = type === "scatter" ? [...new Set(labels)] : labels;
  const placeOf = new Map(places.map((label, at) => [label, at]));
  const datasets = y.map((label, series) => {
    const points = rows.map((row, at) => ({
      x: measured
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
      data: measured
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
  /** @param {number} at A year must not read "2,024". */
  const tick = (at) =>
    measured
      ? `${+at.toPrecision(12)}`
      : places[at].length > LABEL_CHARS
        ? `${places[at].slice(0, LABEL_CHARS - 1)}…`
        : places[at];
  const whole = measured && rows.every(([at]) => Number.isInteger(Number(at)));
  return {
    type,
    data: { labels: measured ? undefined : places, datasets },
    options: {
      animation: false,
      parsing: false,
      maintainAspectRatio: false,
      interaction: { mode: type === "scatter" ? "nearest" : "index", intersect: false },
      scales: {
        x: {
          type: measured ? "linear" : "category",
          bounds: type === "line" ? "data" : "ticks",
          offset: type === "bar" || (type === "scatter" && !measured),
          grid: { display: false },
          border: { color: rule },
          title: { display: measured, text: x, color: ink },
          ticks: {
            color: ink,
            callback: tick,
            sampleSize: 20,
            maxRotation: 45,
            precision: whole ? 0 : undefined,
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
            /** @type {(item: any) => string} As it was given, not as it is drawn. */
            label: ({ raw, datasetIndex }) =>
              `${y[datasetIndex]}: ${raw.row[datasetIndex + 1] ?? ""}`,
          },
        },
      },
    },
  };
}
