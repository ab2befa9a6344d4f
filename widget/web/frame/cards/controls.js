/** The control for one value in a form: a menu, a date picker or a box for text. */

import { canonical } from "../../protocol/json.js";
import { element } from "../view/dom.js";
import { readMoment, readValue, wallClock } from "./typed.js";
import { asText, MOMENT } from "./values.js";

/**
 * @typedef {import("./fields.js").Slot} Slot
 * @typedef {import("./fields.js").Style} Style
 * @typedef {object} Control
 * @property {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} node
 * @property {() => unknown} read Returns undefined if the control holds no value.
 */

// About this many characters fit on a line of a phone's card.
const LINE_CHARS = 32;

/** @type {(slot: Slot, style: Style) => Control} */
export const createControl = (slot, style) =>
  menu(slot, style) ?? picker(slot, style) ?? textBox(slot, style);

/** @type {(slot: Slot, style: Style) => Control | undefined} */
function menu({ choices, types, shown, required, isNullable, schema }, { words }) {
  /** @type {Slot["choices"]} */
  const all =
    choices ?? (types.join() === "boolean" ? [{ value: true }, { value: false }] : undefined);
  if (!all) return;
  const options = all.map(({ value, title }) => {
    const answer = typeof value === "boolean" ? words?.[value ? "yes" : "no"] : undefined;
    const text = (words && title) ?? answer ?? asText(value);
    return new Option(text, asText(value), false, canonical(value) === canonical(shown));
  });
  // The blank is the one way to say none. With a default, none would only mean that default.
  const mayBeNone = isNullable || (!required && schema.default === undefined);
  const isChosen = options.some(({ selected }) => selected);
  // A choice of "", as Django's `blank=True` gives, is a blank already.
  const ownBlank = options.find(({ value }) => value === "");
  if (ownBlank && !isChosen) ownBlank.selected = true;
  const hasBlank = !ownBlank && (mayBeNone || !isChosen);
  const node = element("select", {}, ...(hasBlank ? [new Option("", "")] : []), ...options);
  return { node, read: () => all[options.indexOf(node.selectedOptions[0])]?.value };
}

/**
 * A time with a zone is shown and read in the visitor's zone. One without a zone never gains one.
 * There is no picker for a text that it could not show.
 * @type {(slot: Slot, style: Style) => Control | undefined}
 */
function picker({ schema, types, shown }, { words }) {
  const isDay = schema.format === "date";
  if (!words || types.join() !== "string" || !(isDay || schema.format === "date-time")) return;
  const text = asText(shown ?? "");
  const [, day, time, zone] = MOMENT.exec(text) ?? [];
  const node = element("input", { type: isDay ? "date" : "datetime-local" });
  if (isDay) node.value = text;
  else if (time) node.value = zone ? wallClock(new Date(text)) : `${day}T${time.slice(0, 8)}`;
  if (text && !node.value) return;
  function read() {
    if (!node.value) return;
    // JSON Schema's date-time has a zone, so a time that the visitor enters anew gets theirs.
    return isDay ? node.value : readMoment(node.value, !!zone || !text);
  }
  return { node, read };
}

/** @type {(slot: Slot, style: Style) => Control} */
function textBox({ schema, types, shown, required, isNullable }, { words, lang }) {
  const wasText = typeof shown === "string";
  const isText =
    types.join() === "string" || (wasText && (!types.length || types.includes("string")));
  const text = asText(shown ?? "");
  const isProse = isText && !schema.format && !schema.pattern;
  // An input would drop line breaks, and hide the end of what is being approved.
  const hasLines = (words && isProse) || /[\r\n]|.{33}/.test(text);
  const node = hasLines ? growingBox(text) : element("input", { value: text });
  node.autocomplete = "off";
  if (!isProse) Object.assign(node, { autocapitalize: "off", spellcheck: false });
  // A phone's number pad has no minus sign.
  const least = schema.minimum ?? schema.exclusiveMinimum;
  if (types.join() === "integer" && typeof least === "number" && least >= 0) {
    node.inputMode = "numeric";
  }
  // A text that the visitor clears is the empty text, unless only none could fit the field.
  const clearsToText =
    isText && wasText && ((isProse && !schema.minLength) || (required && !isNullable));
  // An empty box leaves its argument out, so the tool's default is what would run.
  if (!clearsToText && !isNullable) node.placeholder = asText(schema.default ?? "");
  function read() {
    if (isText) return node.value || (clearsToText ? "" : undefined);
    return node.value.trim() ? readValue(node.value, types, lang) : undefined;
  }
  return { node, read };
}

/**
 * Returns a box that is as tall as its text. `rows` does that where CSS has no `field-sizing`.
 * @param {string} value
 */
function growingBox(value) {
  const node = element("textarea", { value });
  function fit() {
    const lines = node.value.split("\n").map(({ length }) => Math.ceil(length / LINE_CHARS) || 1);
    node.rows = lines.reduce((sum, count) => sum + count);
  }
  fit();
  node.addEventListener("input", fit);
  return node;
}
