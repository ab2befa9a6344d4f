/** The words by which the model knows a form, a field or a choice. They never hold a value. */

import { IGNORED, readText, SKIPPED } from "../describe.js";
import { UNDRAWN } from "../visibility.js";

/** @typedef {import("./controls.js").Control} Control */

const HEADINGS = "h1, h2, h3, h4, h5, h6";
const NO_LABEL = `script, style, select, textarea, output, [contenteditable], ${IGNORED}`;

/** @param {string | null | undefined} text */
export const tidy = (text) => (text ?? "").replace(UNDRAWN, "").replace(/\s+/g, " ").trim();

/**
 * The text of an element that names something, such as a label. Unlike the page's text, it includes
 * what is written for screen readers alone, since that may be a field's only name.
 * @param {Element | null | undefined} element
 */
export function textOf(element) {
  if (!element || element.closest(IGNORED)) return "";
  /** @type {(node: Node) => string} */
  function read(node) {
    if (node instanceof Text) return node.data;
    if (!(node instanceof Element) || node.matches(NO_LABEL)) return " ";
    const { display, visibility } = getComputedStyle(node);
    if (display === "none" || visibility !== "visible") return " ";
    return [...node.childNodes].map(read).join("");
  }
  return tidy(read(element)).replace(/\s*[:：]$/, "");
}

/**
 * The text of the elements whose ids an attribute lists.
 * @type {(element: Element, attribute: string) => string}
 */
function referredTo(element, attribute) {
  const ids = element.getAttribute(attribute)?.split(/\s+/) ?? [];
  return tidy(ids.map((id) => textOf(document.getElementById(id))).join(" "));
}

/** @param {Element} element */
const ariaName = (element) =>
  referredTo(element, "aria-labelledby") || tidy(element.getAttribute("aria-label"));

/** @param {Control} control */
export function labelOf(control) {
  return (
    ariaName(control) ||
    tidy([...(control.labels ?? [])].map(textOf).join(" ")) ||
    columnOf(control) ||
    tidy(control.getAttribute("placeholder") || control.title)
  );
}

/**
 * The name of a group of radio buttons or checkboxes.
 * @param {Control} control One of the group.
 */
export function groupLabelOf(control) {
  const group = control.closest("fieldset, [role=radiogroup], [role=group]");
  return group ? ariaName(group) || textOf(group.querySelector(":scope > legend")) : "";
}

/**
 * The help that the page gives with a field.
 * @param {Control} control
 */
export const helpOf = (control) => referredTo(control, "aria-describedby");

/**
 * The heading of the table's column in which a control stands.
 * @param {Control} control
 */
function columnOf(control) {
  const cell = control.closest("td");
  return cell ? textOf(cell.closest("table")?.tHead?.rows[0]?.cells[cell.cellIndex]) : "";
}

/**
 * What a form is called: its own name, or the headings above its first field, or the page's title.
 * @type {(form: HTMLFormElement, first: Control, visibility: import("../visibility.js").Visibility)
 *   => string}
 */
export function titleOf(form, first, visibility) {
  /** @param {Element} heading */
  const isAbove = (heading) =>
    heading.compareDocumentPosition(first) & Node.DOCUMENT_POSITION_FOLLOWING &&
    [form, null].includes(heading.closest("form")) &&
    !heading.closest(SKIPPED);
  const headings = [...document.querySelectorAll(HEADINGS)].filter(isAbove);
  const shown = headings.filter((heading) => visibility.shows(heading));
  // The nearest heading may be only a record's name, under a main one such as "Change user".
  const chosen = new Set([shown.findLast((heading) => heading.matches("h1")), shown.at(-1)]);
  const texts = [...chosen].map((heading) => heading && tidy(readText(heading, visibility)));
  return ariaName(form) || texts.filter(Boolean).join(": ") || tidy(document.title);
}
