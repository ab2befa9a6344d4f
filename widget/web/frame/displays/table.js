/**
 * Draws a table that the visitor can sort, page through and download. Only the rows on show are in
 * the DOM.
 */

import { element } from "../view/dom.js";
import { link } from "../view/link.js";
import { csv, sortedBy } from "./cells.js";
import { describeColumn, sampleOf, visitorLocale } from "./columns.js";
import { downloadLink } from "./files.js";
import { enlargeable, icon, iconButton } from "./parts.js";

/**
 * @typedef {import("./cells.js").Cell} Cell
 * @typedef {object} Data
 * @property {string | null} title
 * @property {string[]} columns
 * @property {Cell[][]} rows
 * @property {(string | null)[]} [links] The address that each row's first cell leads to.
 * @property {string[]} [y] Present for a chart, which draws every column but the first.
 */

const PAGE_ROWS = 12;
const ENLARGED_PAGE_ROWS = 50;
// A cell with more characters than this may wrap, so that the table fits the chat.
const SHORT_CHARS = 24;
// A cell shows at most this many characters. The CSV download has the whole text.
const CELL_CHARS = 2000;

/**
 * Draws the Table display.
 * @type {import("./main.js").Renderer}
 */
export function table(data, place) {
  const { parts, resize } = grid(data, place);
  return enlargeable(
    element("div", {}, ...parts),
    data.title ?? place.strings.display_table,
    place,
    resize,
  );
}

/**
 * Builds a table and its controls, for the Table display and for a chart's data.
 * @param {Data} data
 * @param {import("./main.js").Place} place
 */
export function grid({ title, columns, rows: given, links, y }, { strings, signal, pageUrl }) {
  const name = title ?? strings.display_table;
  let [rows, first, size] = [given, 0, PAGE_ROWS];
  /**
   * The order that the visitor asked for last.
   * @type {{column: number, direction: 1 | -1} | undefined}
   */
  let order;
  let sorting = Promise.resolve();

  const locale = visitorLocale();
  const described = columns.map((heading, column) =>
    describeColumn(heading, sampleOf(given, column), { locale, isDrawn: !!y && column > 0 }),
  );
  const classes = described.map(({ isNumeric }) => (isNumeric ? "number" : ""));
  const heads = columns.map((label, column) =>
    element(
      "th",
      { scope: "col", className: classes[column] },
      element("button", { onclick: () => (sorting = sort(column)) }, label || "–"),
    ),
  );
  const body = element("tbody", {});
  const tableElement = element(
    "table",
    { ariaLabel: name },
    element("thead", {}, element("tr", {}, ...heads)),
    body,
  );
  const scroller = element(
    "div",
    { className: "rows scrolls", tabIndex: 0, role: "group", ariaLabel: name },
    tableElement,
  );
  const range = element("span", { className: "range", ariaLive: "polite" });
  const previous = iconButton("previous", strings.previous_page, () => turn(first - size));
  const next = iconButton("next", strings.next_page, () => turn(first + size));
  const save = element(
    "button",
    { className: "save", onclick: download },
    icon("download"),
    strings.download_csv,
  );

  /** @param {Cell[]} row */
  function drawRow(row) {
    const address = links?.[given.indexOf(row)];
    const cells = described.map(({ write }, column) => {
      const text = write(row[column]);
      const content = address && !column ? link(address, pageUrl, shown(text || "–")) : shown(text);
      return element("td", { className: classes[column] }, content);
    });
    return element("tr", {}, ...cells);
  }

  /**
   * Shows the page that starts at row `to`.
   * @param {number} to
   */
  function turn(to) {
    if (to < 0 || to >= Math.max(rows.length, 1)) return;
    first = to;
    const page = rows.slice(first, first + size);
    body.replaceChildren(...page.map(drawRow));
    scroller.scrollTop = 0;
    /** @type {Record<string, number>} */
    const counts = { first: first + 1, last: first + page.length, total: rows.length };
    const count = (/** @type {string} */ mark) => counts[mark.slice(1, -1)].toLocaleString(locale);
    range.textContent = rows.length
      ? strings.rows_shown.replace(/\{(first|last|total)\}/g, count)
      : strings.no_rows;
    previous.hidden = next.hidden = rows.length <= size;
    // Use `aria-disabled`, because a really disabled button would lose the keyboard's focus.
    previous.ariaDisabled = `${first === 0}`;
    next.ariaDisabled = `${first + size >= rows.length}`;
  }

  /** @param {number} column */
  async function sort(column) {
    const direction = order?.column === column && order.direction === 1 ? -1 : 1;
    const asked = (order = { column, direction });
    tableElement.ariaBusy = "true";
    const found = await sortedBy(given, column, direction);
    if (order !== asked) return;
    rows = found;
    tableElement.ariaBusy = null;
    heads.forEach(
      (head, at) =>
        (head.ariaSort = at !== column ? null : direction === 1 ? "ascending" : "descending"),
    );
    turn(0);
  }

  async function download() {
    if (save.ariaBusy) return;
    save.ariaBusy = "true";
    await sorting;
    downloadLink(`${name}.csv`, await csv(columns, rows), signal).click();
    save.ariaBusy = null;
  }

  turn(0);
  return {
    parts: [
      columns.length ? scroller : "",
      element("div", { className: "bottom" }, save, range, previous, next),
    ],
    /** @param {boolean} enlarged */
    resize(enlarged) {
      size = enlarged ? ENLARGED_PAGE_ROWS : PAGE_ROWS;
      turn(first - (first % size));
    },
  };
}

/** @param {string} text */
const shown = (text) =>
  element(
    "bdi",
    { className: text.length > SHORT_CHARS ? "long" : "" },
    text.length > CELL_CHARS ? `${text.slice(0, CELL_CHARS)}…` : text,
  );
