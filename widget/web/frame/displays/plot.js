/**
 * The entry point of chart.js: Chart.js, with only the parts that our three kinds of chart need.
 */

import {
  BarController,
  BarElement,
  CategoryScale,
  Chart,
  Filler,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  ScatterController,
  Tooltip,
} from "chart.js";
import { axisOf, isolated } from "./axis.js";
import { describeColumn, sampleOf, visitorLocale } from "./columns.js";

/** @typedef {import("./series.js").ChartData} Data */

Chart.register(
  BarController,
  BarElement,
  CategoryScale,
  Filler,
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
function configOf(data, colors, ink, rule) {
  const { type, x, y, rows, stacked = false } = data;
  const locale = visitorLocale();
  const [{ write: writeX }, ...drawn] = [x, ...y].map((heading, column) =>
    describeColumn(heading, sampleOf(rows, column), { locale, isDrawn: column > 0 }),
  );
  const axis = axisOf(data, writeX);
  // A stacked line needs a value at every x, for the next one to rest on.
  const missing = stacked && type === "line" ? 0 : NaN;
  const datasets = y.map((label, series) => {
    const points = rows
      .map((row, at) => ({ x: axis.places[at], y: Number(row[series + 1] ?? missing), row }))
      .filter((point) => !Number.isNaN(point.x) && !(type === "scatter" && Number.isNaN(point.y)));
    const color = colors[series];
    return {
      label,
      data: points.sort((a, b) => a.x - b.x),
      ...{
        backgroundColor: color,
        hoverBackgroundColor: color,
        borderColor: color,
        hoverBorderColor: color,
      },
      ...(type === "bar"
        ? { borderRadius: stacked || rows.length > DOTTED_ROWS ? 0 : 3, maxBarThickness: 72 }
        : {
            borderWidth: type === "line" ? 2 : 0,
            pointRadius: type === "line" && rows.length > DOTTED_ROWS ? 0 : 3,
            fill: stacked && (series ? "-1" : "origin"),
            // In long form, each series has only its own x values, which its line joins.
            spanGaps: data.series !== undefined,
          }),
    };
  });
  return {
    type,
    data: { labels: axis.labels, datasets },
    options: {
      locale,
      animation: false,
      parsing: false,
      maintainAspectRatio: false,
      interaction: { mode: type === "scatter" ? "nearest" : "index", intersect: false },
      scales: {
        x: {
          ...axis.scale,
          stacked: stacked && type === "bar",
          grid: { display: false },
          border: { color: rule },
          title: { display: axis.isTitled, text: x, color: ink },
          ticks: { color: ink, sampleSize: 20, maxRotation: 45, ...axis.ticks },
        },
        y: {
          stacked,
          grid: { color: rule, drawTicks: false },
          border: { display: false },
          ticks: {
            color: ink,
            padding: 6,
            maxTicksLimit: 8,
            format: { useGrouping: !drawn.every(({ isLabel }) => isLabel) && "auto" },
          },
        },
      },
      plugins: {
        tooltip: {
          /** @type {(item: any) => boolean} */
          filter: ({ raw, datasetIndex }) => raw.row[datasetIndex + 1] !== null,
          callbacks: {
            /** @type {(items: any[]) => string} */
            title: ([item]) => isolated(writeX(item?.raw.row[0] ?? null)),
            /**
             * Shows the value as the table does, and not the rounded number that is drawn.
             * @type {(item: any) => string}
             */
            label: ({ raw, datasetIndex }) =>
              `${y[datasetIndex]}: ${drawn[datasetIndex].write(raw.row[datasetIndex + 1])}`,
          },
        },
      },
    },
  };
}
