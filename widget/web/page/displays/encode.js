/**
 * Checks what a JavaScript handler shows, and encodes it as the same JSON that
 * `_contract/displays.py` writes for Python.
 */

import {
  maxCards,
  maxChartRows,
  maxChartSeries,
  maxDisplayChars,
  maxFileBytes,
  maxTableRows,
} from "../../../../sdk/pagehand/_contract/rules.json";
import { need } from "../../loader/tools.js";
import { isNumeral } from "../../protocol/json.js";
import { serialize } from "../host/serialize.js";

/** @typedef {import("../../protocol/types.js").Cell} Cell */

const CHART_KINDS = ["bar", "line", "scatter"];
const MEDIA_TYPE = /^[\w.+-]+\/[\w.+-]+( *;[ -~]*)?$/;
// A multiple of three, so that the pieces' base64 can be joined.
const PIECE_BYTES = 3 * 8192;

/** @param {number} number */
const grouped = (number) => number.toLocaleString("en");
/** @param {unknown} value */
const typeOf = (value) => Object.prototype.toString.call(value).slice(8, -1);

/**
 * Throws a RangeError with the message `limit`, unless the condition holds.
 * @type {(holds: boolean, limit: string) => void}
 */
function checkLimit(holds, limit) {
  if (!holds) throw new RangeError(limit);
}

/** @param {number} chars */
function checkSize(chars) {
  const limit = `A display can have at most ${grouped(maxDisplayChars)} characters as JSON`;
  checkLimit(
    chars <= maxDisplayChars,
    `${limit}; this one has ${grouped(chars)} or more. Show fewer rows or columns.`,
  );
}

/** @type {(value: unknown) => Cell} */
function cell(value) {
  if (
    value == null ||
    typeof value === "string" ||
    typeof value === "number" ||
    typeof value === "boolean"
  )
    return value ?? null;
  if (typeof value === "bigint")
    return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  const json = serialize(value);
  return /^[[{]/.test(json) ? json : JSON.parse(json);
}

/** @param {unknown} value */
const text = (value) => (value == null ? null : String(cell(value)));

/**
 * Reads any iterable of rows into plain objects. `owner` names the display in error messages.
 * @type {(rows: any, limit: number, owner: string) => Record<string, unknown>[]}
 */
function records(rows, limit, owner) {
  need(
    typeof rows === "object" && rows?.[Symbol.iterator] && !(rows instanceof Map),
    `${owner} takes a list of rows; got ${typeOf(rows)}`,
  );
  const found = [];
  for (const row of rows) {
    if (found.length >= limit)
      checkLimit(
        false,
        `${owner} takes at most ${grouped(limit)} rows; got more. Filter or group them.`,
      );
    const plain =
      row?.constructor === Object
        ? row
        : row instanceof Map
          ? Object.fromEntries(row)
          : (row?.toJSON?.() ?? row);
    if (typeOf(plain) !== "Object")
      need(false, `Each row of ${owner} must be an object or a Map; got ${typeOf(row)}`);
    found.push(plain);
  }
  return found;
}

/**
 * Returns all of the rows' keys, in the order of their first use.
 * @param {object[]} rows
 */
function keysOf(rows) {
  /** @type {Set<string>} */
  const keys = new Set();
  for (const row of rows) for (const key in row) keys.add(key);
  return [...keys];
}

/** @type {(rows: Record<string, unknown>[], keys: string[]) => Cell[][]} */
function cells(rows, keys) {
  // Check the size before building the cells: rows that share no keys make far more cells than they
  // have values.
  checkSize(rows.length * keys.length * "0,".length);
  return rows.map((row) => keys.map((key) => (Object.hasOwn(row, key) ? cell(row[key]) : null)));
}

/** @type {(owner: string, named: string[], rows: object[], keys: string[]) => void} */
function checkColumns(owner, named, rows, keys) {
  for (const key of named)
    need(
      !rows.length || keys.includes(key),
      `The ${owner}'s rows have no column '${key}'; they have ${keys.join(", ")}`,
    );
}

/**
 * Throws if two of a chart's rows would be drawn at the same place of one series.
 * @type {(x: string, rows: Cell[][], hasSeries: boolean) => void}
 */
function checkRepeats(x, rows, hasSeries) {
  const seen = new Set();
  for (const [place, , group] of rows) {
    const key = JSON.stringify([place, hasSeries && group]);
    if (place !== null && seen.has(key)) {
      const advice = hasSeries
        ? ` in the series '${group}'. Add those rows up first`
        : ". Give `series` the column that tells those rows apart, with `stacked: true` to show " +
          "their total, or add them up first";
      need(false, `The Chart has several rows where '${x}' is '${place}'${advice}`);
    }
    seen.add(key);
  }
}

/** @param {unknown} title */
function titled(title) {
  need(typeof (title ?? "") === "string", `title must be text; got ${typeOf(title)}`);
  return title || null;
}

/** @param {unknown} data */
function base64(data) {
  const given =
    typeof data === "string"
      ? new TextEncoder().encode(data)
      : data instanceof ArrayBuffer
        ? new Uint8Array(data)
        : data;
  if (!ArrayBuffer.isView(given))
    throw new TypeError(
      `A File's data is text, an ArrayBuffer or a typed array; got ${typeOf(data)}.`,
    );
  const bytes = new Uint8Array(given.buffer, given.byteOffset, given.byteLength);
  checkLimit(
    bytes.length <= maxFileBytes,
    `A file can have at most ${grouped(maxFileBytes)} bytes; got ${grouped(bytes.length)}.`,
  );
  let encoded = "";
  for (let at = 0; at < bytes.length; at += PIECE_BYTES) {
    encoded += btoa(Reflect.apply(String.fromCharCode, null, bytes.subarray(at, at + PIECE_BYTES)));
  }
  return encoded;
}

/**
 * @typedef {import("../../types/pagehand.js").Chat} Chat
 * @typedef {import("../../types/pagehand.js").ChartOptions} ChartOptions
 * @typedef {"Table" | "Chart" | "Cards" | "File"} Kind
 */

/**
 * Writes each kind of display for the frame, which expects `kind` first and `rows` last. Each
 * takes the arguments that the published declarations give its constructor.
 * @type {{[Name in Kind]: (...given: Parameters<Chat[Name]>) => object}}
 */
const ENCODERS = {
  Table(given, { title, link } = {}) {
    const found = records(given, maxTableRows, "Table");
    const keys = keysOf(found);
    const columns = keys.filter((key) => key !== link);
    let links;
    if (link != null) {
      checkColumns("Table", [link], found, keys);
      need(
        columns.length || !found.length,
        `The Table needs a column to show beside its link, '${link}'`,
      );
      links = found.map((row) => text(row[link]));
    }
    return { kind: "table", title: titled(title), columns, links, rows: cells(found, columns) };
  },

  Chart(given, options = /** @type {ChartOptions} */ ({})) {
    const { x, y: named, kind: type = "bar", title } = options;
    const [series, stacked] = [options.series ?? undefined, !!options.stacked || undefined];
    need(
      CHART_KINDS.includes(type),
      `A Chart's kind is one of ${CHART_KINDS.join(", ")}; got ${type}`,
    );
    need(!stacked || type !== "scatter", "A scatter Chart cannot be stacked; use bar or line");
    const y = [named].flat();
    const hasSeries = series !== undefined;
    const columns = hasSeries ? [x, ...y, series] : [x, ...y];
    need(
      y.length && [x, ...y].every((key) => typeof key === "string"),
      "A Chart's x must name a column, and its y at least one column",
    );
    need(!hasSeries || y.length === 1, `A Chart with series takes one column as y; got ${y}`);
    const found = records(given, maxChartRows, "Chart");
    checkColumns("Chart", columns, found, keysOf(found));
    const rows = cells(found, columns);
    y.forEach((key, at) => {
      const wrong = rows.find(
        (row) => typeof (row[at + 1] ?? 0) !== "number" && !isNumeral(row[at + 1]),
      );
      need(
        !wrong,
        `A Chart's y must hold numbers, but '${key}' has ` +
          `${JSON.stringify(wrong?.[at + 1])?.slice(0, 60)}`,
      );
    });
    const count = hasSeries ? new Set(rows.map(([, , group]) => group)).size : 0;
    checkLimit(
      count <= maxChartSeries,
      `A Chart can have at most ${maxChartSeries} series, but '${series}' has ${grouped(count)} ` +
        "values. Keep the largest, or group them.",
    );
    if (type !== "scatter") checkRepeats(x, rows, hasSeries);
    return { kind: "chart", title: titled(title), type, x, y, series, stacked, columns, rows };
  },

  Cards(given) {
    const items = records(given, maxCards, "Cards").map((item) => {
      need(
        text(item.title),
        `Each of the Cards needs a title; one has only ${Object.keys(item).join(", ")}`,
      );
      return {
        title: text(item.title),
        text: text(item.text),
        url: text(item.url),
        image: text(item.image),
      };
    });
    return { kind: "cards", items };
  },

  File(name, data, { type } = {}) {
    need(
      typeof name === "string" && name.trim(),
      `A File needs a name, such as "invoice.pdf"; got ${JSON.stringify(name)}`,
    );
    need(
      !type || MEDIA_TYPE.test(type),
      `A File's type is a media type, such as "text/csv"; got ${type}`,
    );
    return { kind: "file", name, type: type || "application/octet-stream", data: base64(data) };
  },
};

/**
 * Returns a display's JSON. Throws a TypeError for an invalid display, and a RangeError for one
 * past a limit.
 * @param {any} made What `Pagehand.Table`, `Chart`, `Cards` or `File` returned.
 */
export function encode(made) {
  need(
    Object.hasOwn(ENCODERS, made?.display),
    `show takes a Table, Chart, Cards or File, as Pagehand.Table(rows) makes one; ` +
      `got ${typeOf(made)}`,
  );
  /** @type {(...given: any[]) => object} */
  const write = ENCODERS[/** @type {Kind} */ (made.display)];
  const json = JSON.stringify(write(...made.args));
  checkSize(json.length);
  return json;
}
