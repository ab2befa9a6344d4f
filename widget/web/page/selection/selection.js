/**
 * What the visitor has selected: text, and ticked rows. The message box shows it, and it goes with
 * each message unless the visitor has taken it off.
 */

import { selection as limits } from "../../../../sdk/pagehand/_contract/rules.json";
import { readText, SKIPPED } from "../describe.js";
import { Visibility } from "../visibility.js";
import { tickedRows } from "./rows.js";

/**
 * @typedef {import("../../protocol/types.js").Selected} Selected
 * @typedef {"rows" | "text"} Part
 */

// A script can tick or remove rows with no event, so the page is also looked at this often.
const POLL_MS = 1000;
const SETTLE_MS = 60;
const EVENTS = ["selectionchange", "change", "click", "keyup", "blur"];
const SHOWN_CHARS = 80;
// A few messages can be waiting for their answers at once.
const KEPT_MESSAGES = 3;

/** Follows the selection for one frame. */
export class Selection {
  /**
   * What the visitor has taken off, as `identify` gave it. A part comes back once it changes.
   * @type {Partial<Record<Part, unknown[]>>}
   */
  #takenOff = {};
  /**
   * What the frame was last told of.
   * @type {Record<Part, unknown[]>}
   */
  #told = { rows: [], text: [] };
  /** @type {Set<string>} The messages whose selection has been taken in this page. */
  #taken = new Set();
  #life = new AbortController();
  #session;
  #onChange;

  /**
   * @param {import("../../loader/session.js").Session} session
   * @param {(shown: {rows: number, text: string}) => void} onChange
   */
  constructor(session, onChange) {
    this.#session = session;
    this.#onChange = onChange;
    const { signal } = this.#life;
    /** @type {ReturnType<typeof setTimeout> | undefined} */
    let timer;
    /** @param {number} ms */
    const lookIn = (ms) => {
      clearTimeout(timer);
      timer = setTimeout(() => {
        if (signal.aborted) return;
        if (!document.hidden) this.#look();
        lookIn(POLL_MS);
      }, ms);
    };
    for (const type of EVENTS) {
      addEventListener(type, () => lookIn(SETTLE_MS), { capture: true, signal });
    }
    lookIn(0);
  }

  close() {
    this.#life.abort();
  }

  /** @param {Part} part */
  takeOff(part) {
    this.#takenOff[part] = identify()[part];
    this.#look();
  }

  /**
   * Stores the selection as it is now for a message. The whole turn then gets that, even after a
   * tool has redrawn the rows or opened another page.
   * @param {string} messageId
   */
  sendWith(messageId) {
    if (this.#taken.has(messageId) || this.of(messageId)) return;
    this.#taken.add(messageId);
    const { rows, text } = this.#wanted();
    const selected = { ...(text.length && describeText()), ...(rows.length && describeRows()) };
    if (!Object.keys(selected).length) return;
    const earlier = Object.entries(this.#session.read().selected ?? {}).slice(1 - KEPT_MESSAGES);
    this.#session.write({ selected: { ...Object.fromEntries(earlier), [messageId]: selected } });
  }

  /** @param {string} messageId */
  of(messageId) {
    return this.#session.read().selected?.[messageId];
  }

  /** Identifies each part that is selected and has not been taken off. */
  #wanted() {
    const now = identify();
    for (const part of /** @type {Part[]} */ (["rows", "text"])) {
      if (isSame(now[part], this.#takenOff[part])) now[part] = [];
      else delete this.#takenOff[part];
    }
    return now;
  }

  #look() {
    const { rows, text } = this.#wanted();
    if (isSame(rows, this.#told.rows) && isSame(text, this.#told.text)) return;
    this.#told = { rows, text };
    this.#onChange({
      rows: rows.length && visibleRows(new Visibility()).length,
      text: text.length ? selectedText(SHOWN_CHARS) : "",
    });
  }
}

/**
 * Returns for each part a list that changes when the part does, and is empty if it is not selected.
 * @returns {Record<Part, unknown[]>}
 */
function identify() {
  const text = selectedRanges().flatMap((range) => [
    range.startContainer,
    range.startOffset,
    range.endContainer,
    range.endOffset,
  ]);
  return { rows: tickedRows().map(({ row }) => row), text };
}

/** @type {(one: unknown[], other?: unknown[]) => boolean} */
const isSame = (one, other) =>
  one.length === other?.length && one.every((item, at) => item === other[at]);

function selectedRanges() {
  const selection = getSelection();
  const ranges = Array.from({ length: selection?.rangeCount ?? 0 }, (_, at) =>
    /** @type {globalThis.Selection} */ (selection).getRangeAt(at),
  );
  return ranges.filter((range) => !range.collapsed);
}

/** @param {number} limit */
function selectedText(limit) {
  const visibility = new Visibility();
  const texts = selectedRanges().map((range) => {
    const around = range.commonAncestorContainer;
    const root = around instanceof Element ? around : around.parentElement;
    return root && !root.closest(SKIPPED) ? readText(root, visibility, limit, range) : "";
  });
  return texts.join("\n").trim().slice(0, limit);
}

/** @returns {Selected} */
function describeText() {
  const whole = selectedText(limits.textChars + 1);
  if (whole.length <= limits.textChars) return whole ? { selectedText: whole } : {};
  // What lies beyond the limit is only counted, since reading it all would hold up the page.
  const selectedCharactersLeftOut = Math.max(1, `${getSelection()}`.length - limits.textChars);
  return { selectedText: whole.slice(0, limits.textChars), selectedCharactersLeftOut };
}

/** @param {Visibility} visibility */
const visibleRows = (visibility) => tickedRows().filter(({ row }) => visibility.shows(row));

/** @returns {Selected} */
function describeRows() {
  const visibility = new Visibility();
  const all = visibleRows(visibility);
  const taken = all.slice(0, limits.rows);
  const chars = Math.floor(Math.min(limits.rowChars, limits.allRowsChars / taken.length));
  const rows = taken.map(({ row, box }) => ({
    value: box.getAttribute("value") ?? undefined,
    text: readText(row, visibility, chars).replaceAll("\n", " "),
  }));
  const leftOut = all.length - taken.length;
  return all.length ? { tickedRows: rows, ...(leftOut && { tickedRowsLeftOut: leftOut }) } : {};
}
