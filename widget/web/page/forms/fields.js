/** Finds a form's fields: those that the visitor could see and change, and that hold no secret. */

import { plainField } from "./controls.js";
import { asAdminField, WIDGET_PARTS } from "./django.js";
import { inNextRow, placeOf } from "./inlines.js";
import { labelOf } from "./labels.js";
import { isPrivate } from "./private.js";

/**
 * @typedef {import("./controls.js").Control} Control
 * @typedef {import("./controls.js").Field} Field
 * @typedef {import("../visibility.js").Visibility} Visibility
 */

const BUTTONS = ["submit", "reset", "button", "image"];
const LOCKED = ":disabled, [readonly], [aria-readonly=true], [aria-disabled=true], [inert] *";
// Select2 draws a box of its own after the select, which it hides.
const SELECT2 = ".select2-hidden-accessible";

/**
 * Returns a form's fields by the names of their arguments, in the order of the page.
 * @param {HTMLFormElement} form
 * @param {Visibility} visibility
 * @param {boolean} [withNextRows] Whether to include the row that each inline would add next.
 * @returns {Map<string, Field>}
 */
export function fieldsOf(form, visibility, withNextRows) {
  /** @type {Map<string, Control[]>} */
  const groups = new Map();
  for (const control of controlsOf(form)) {
    const next = withNextRows ? inNextRow(control) : undefined;
    if (!isOnShow(next?.link ?? control, form, visibility) || !isOpen(control)) continue;
    const own = next?.name || control.name || control.id || nameFromLabel(control);
    // Boxes that share a name are one field. Any other control needs a name to itself.
    /** @param {Control[]} group */
    const joins = ([first]) => isBox(control) && control.name && first.type === control.type;
    let name = own;
    for (let count = 2; groups.has(name) && !joins(groups.get(name) ?? []); count++) {
      name = `${own}_${count}`;
    }
    groups.set(name, [...(groups.get(name) ?? []), control]);
  }
  return new Map([...groups].map(([name, controls]) => [name, toField(controls)]));
}

/**
 * Whether a control may be read and written now.
 * @param {Control} control
 */
export const isOpen = (control) =>
  control.isConnected && !isPrivate(control, labelOf(control)) && !control.matches(LOCKED);

/**
 * The elements by which the visitor sees a field.
 * @param {Field} field
 * @returns {Element[]}
 */
export function boxesOf({ box, controls }) {
  return box ? [box] : controls.map((c) => (c.matches(SELECT2) && c.nextElementSibling) || c);
}

/**
 * The prototype's getter is used because a control named "elements" would hide the form's own.
 * @param {HTMLFormElement} form
 */
function controlsOf(form) {
  const elements = [...Reflect.get(HTMLFormElement.prototype, "elements", form)];
  const controls = elements.filter((element) => element.matches("input, select, textarea"));
  return /** @type {Control[]} */ (controls).filter(
    (control) => !BUTTONS.includes(control.type) && !control.matches(WIDGET_PARTS),
  );
}

/** @param {Control[]} controls */
function toField(controls) {
  const field = asAdminField(plainField(controls));
  return { ...field, label: placeOf(controls[0]) + field.label };
}

/** @param {Element} control */
const isBox = (control) => control.matches("[type=checkbox], [type=radio]");

/** @param {Control} control */
const nameFromLabel = (control) =>
  (
    labelOf(control)
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? ["field"]
  )
    .slice(0, 6)
    .join("_");

/**
 * Whether the visitor can see a control, or could by unfolding a section of its form.
 * @type {(control: Element, form: HTMLFormElement, visibility: Visibility) => boolean}
 */
function isOnShow(control, form, visibility) {
  const fold = control.parentElement?.closest("details:not([open])");
  const summary = fold?.querySelector(":scope > summary");
  if (fold && summary && !summary.contains(control) && !fold.contains(form)) {
    return isDrawnWithin(control, fold) && isOnShow(fold, form, visibility);
  }
  if (control.closest("[aria-hidden=true]:not(select, input)")) return false;
  if (visibility.shows(control)) return true;
  // A styled box or list hides the real control, and draws something else in its place.
  const standIns = control.matches(SELECT2)
    ? [control.nextElementSibling]
    : (isBox(control) && /** @type {Control} */ (control).labels) || [];
  return [...standIns].some((standIn) => standIn && visibility.shows(standIn));
}

/**
 * Whether nothing hides an element between itself and a closed `<details>` around it.
 * @type {(element: Element | null, fold: Element) => boolean}
 */
function isDrawnWithin(element, fold) {
  if (!element || element === fold) return true;
  const { display, visibility, opacity } = getComputedStyle(element);
  const isDrawn = display !== "none" && visibility === "visible" && opacity !== "0";
  return isDrawn && isDrawnWithin(element.parentElement, fold);
}
