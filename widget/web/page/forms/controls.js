/** Reads the browser's own controls, and writes to them with the events that typing would send. */

import { IGNORED } from "../describe.js";
import { groupLabelOf, labelOf, tidy } from "./labels.js";

/**
 * @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Control
 * @typedef {{value: string, text: string}} Choice
 * @typedef {string | boolean | Choice[]} Value A field of choices holds a list, even if it can hold
 *   only one choice.
 *
 * @typedef {object} Field One argument of a form's tool. It may be made of several controls.
 * @property {"text" | "switch" | "choices"} kind
 * @property {string} label
 * @property {Control[]} controls
 * @property {() => Value} read
 * @property {(value: any) => void} write Takes the kind of value that `read` gives.
 * @property {Element} [box] What the visitor sees of the field, if that is not its controls.
 * @property {string} [type] The input type that a text field stands for, if not its control's own.
 * @property {boolean} [multiple]
 * @property {() => Choice[]} [choices] What the visitor could choose now.
 * @property {(text: string, signal: AbortSignal) => Promise<Choice[]>} [search] Takes the place of
 *   `choices` in a field whose choices are on the site's server.
 */

/**
 * Makes a field of one control, or of radio buttons or checkboxes that share a name.
 * @param {Control[]} controls
 * @returns {Field}
 */
export function plainField(controls) {
  const [control] = controls;
  if (control instanceof HTMLSelectElement) return selectField(control);
  const inputs = /** @type {HTMLInputElement[]} */ (controls);
  if (control.type === "radio" || controls.length > 1) return groupField(inputs);
  const field = { label: labelOf(control), controls };
  if (control.type === "checkbox") {
    const [box] = inputs;
    return { ...field, kind: "switch", read: () => box.checked, write: (on) => tick(box, on) };
  }
  return {
    ...field,
    kind: "text",
    read: () => control.value,
    write: (text) => type(control, text),
  };
}

/** @type {(select: HTMLSelectElement) => Field} */
function selectField(select) {
  /** @param {Iterable<HTMLOptionElement>} options */
  const toChoices = (options) =>
    [...options]
      .filter((option) => !option.closest(IGNORED))
      .map(({ value, label }) => ({ value, text: tidy(label) }));
  /** @param {HTMLOptionElement} option */
  const isOffered = (option) => !option.hidden && !option.matches(":disabled");
  return {
    kind: "choices",
    label: labelOf(select),
    controls: [select],
    multiple: select.multiple,
    choices: () => toChoices([...select.options].filter(isOffered)),
    read: () => toChoices(select.selectedOptions),
    /** @param {Choice[]} chosen */
    write(chosen) {
      const values = new Set(chosen.map(({ value }) => value));
      const options = [...select.options];
      if (!select.multiple) select.selectedIndex = options.findIndex((o) => values.has(o.value));
      else {
        for (const option of options) {
          if (!option.closest(IGNORED)) option.selected = values.has(option.value);
        }
      }
      announce(select);
    },
  };
}

/** @type {(inputs: HTMLInputElement[]) => Field} */
function groupField(inputs) {
  /** @param {HTMLInputElement} input */
  const toChoice = (input) => ({ value: input.value, text: labelOf(input) });
  const multiple = inputs[0].type === "checkbox";
  return {
    kind: "choices",
    label: groupLabelOf(inputs[0]),
    controls: inputs,
    multiple,
    choices: () => inputs.map(toChoice),
    read: () => inputs.filter(({ checked }) => checked).map(toChoice),
    /** @param {Choice[]} chosen */
    write(chosen) {
      for (const input of inputs) {
        const isChosen = chosen.some(({ value }) => value === input.value);
        if (multiple || isChosen) tick(input, isChosen);
        else if (!chosen.length && input.checked) {
          // No click clears a radio button.
          assign(input, "checked", false);
          announce(input);
        }
      }
    },
  };
}

/**
 * Clicks a box if it must change. React hears of a checkbox or a radio button only by its click.
 * @type {(input: HTMLInputElement, on: boolean) => void}
 */
function tick(input, on) {
  if (input.checked !== on) input.click();
}

/** @type {(control: Control, text: string) => void} */
function type(control, text) {
  assign(control, "value", text);
  announce(control);
}

/**
 * Sets a property through the browser's own setter. React puts a setter on each control, and
 * ignores the next event if a value came through that one.
 * @type {(control: Control, property: string, value: unknown) => void}
 */
function assign(control, property, value) {
  Reflect.set(Object.getPrototypeOf(control), property, value, control);
}

/**
 * Sends the events of a visitor who changes a control and then leaves it. The focus itself stays
 * in the chat.
 * @param {Control} control
 */
export function announce(control) {
  const bubbling = { bubbles: true, composed: true };
  const events = [
    new InputEvent("input", { ...bubbling, inputType: "insertText" }),
    new KeyboardEvent("keyup", bubbling),
    new Event("change", bubbling),
    new FocusEvent("blur"),
    new FocusEvent("focusout", bubbling),
  ];
  for (const event of events) control.dispatchEvent(event);
}

/**
 * Whether two values of one field are the same. The order of choices does not count.
 * @type {(one: Value, other: Value) => boolean}
 */
export function isSame(one, other) {
  /** @param {Value} held */
  const key = (held) =>
    JSON.stringify(Array.isArray(held) ? held.map(({ value }) => value).sort() : held);
  return key(one) === key(other);
}
