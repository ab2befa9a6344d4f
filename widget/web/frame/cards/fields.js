/**
 * A form made from a schema, for the card and the inspector. A field that is as it was gives back
 * the very value that it was given.
 */

import { element } from "../view/dom.js";
import { createControl } from "./controls.js";
import { isRecord, kindOf, labelOf, schemaOf } from "./schema.js";

/**
 * @typedef {import("./schema.js").Kind & {name: string, label: string, required: boolean,
 *   shown: any}} Slot One place for a value. `shown` is what the form starts with.
 *
 * @typedef {object} Content What a field holds: a control, the fields of an object, or a list.
 * @property {HTMLElement} node
 * @property {() => unknown} read Returns undefined for no value.
 * @property {() => boolean} isChanged
 * @property {() => [string, Field][]} [parts] The fields inside, each with its name or index.
 *
 * @typedef {Content & {slot: Slot}} Field A content with its label.
 *
 * @typedef {object} Style
 * @property {(slot: Slot) => string} note What follows a field's label.
 * @property {string} lang The language in which numbers are typed.
 * @property {Record<"add" | "remove" | "yes" | "no", string>} [words] A visitor's form has these.
 *   Without them the form is a developer's: it has the fields' own names, and takes lists and
 *   objects as JSON.
 */

// A schema may contain itself. What lies deeper is typed as JSON.
const DEEPEST = 4;

/**
 * @param {any} parameters
 * @param {Record<string, unknown>} values
 * @param {Style} style
 */
export function createFields(parameters, values, style) {
  const { note, words } = style;

  /** @type {(schema: any, values: Record<string, unknown>, depth: number) => [string, Field][]} */
  function fieldsOf(schema, values, depth) {
    // What the schema does not name would run too, so it must be in view.
    const names = new Set([...Object.keys(schema.properties ?? {}), ...Object.keys(values)]);
    return [...names].map((name) => {
      const given = schemaOf(schema, name);
      const value = Object.hasOwn(values, name) ? values[name] : undefined;
      const required = Array.isArray(schema.required) && schema.required.includes(name);
      const label = words ? labelOf(name, given) : name;
      return [name, field({ name, label, required }, given, value, depth)];
    });
  }

  /**
   * @type {(place: Pick<Slot, "name" | "label" | "required">, given: any, value: unknown,
   *   depth: number) => Field}
   */
  function field(place, given, value, depth) {
    const kind = kindOf(given, parameters);
    // A visitor sees the default that would run, and can then change or clear it.
    const shown = value === undefined && words ? kind.schema.default : value;
    const slot = { ...place, ...kind, shown };
    const group = words && depth < DEEPEST ? (record(slot, depth) ?? list(slot, depth)) : undefined;
    const { node: inner, read, ...content } = group ?? single(slot, style);
    const caption = [
      element("b", {}, slot.label),
      " ",
      element("span", { className: "note" }, note(slot)),
    ];
    const node = group
      ? element("fieldset", {}, element("legend", {}, ...caption), inner)
      : element("label", { className: "control" }, element("span", {}, ...caption), inner);
    // Sites' tests find a field by its name. A screen reader must still say the label in view.
    const isTitled = words && slot.label === given?.title;
    (group ? node : inner).ariaLabel = isTitled ? `${slot.label} (${slot.name})` : slot.name;
    const none = kind.isNullable ? null : undefined;
    const isKept = () => !content.isChanged() && (value !== undefined || !slot.required);
    return { ...content, slot, node, read: () => (isKept() ? value : (read() ?? none)) };
  }

  /** @type {(slot: Slot, depth: number) => Content | undefined} */
  function record({ schema, types, choices, shown, required, isNullable }, depth) {
    const fits = shown == null || isRecord(shown);
    if (types.join() !== "object" || !schema.properties || choices || !fits) return;
    const fields = fieldsOf(schema, shown ?? {}, depth + 1);
    // An object that can be done without is none once the visitor has emptied all of its fields.
    const isEmptied = () => fields.every(([, { read }]) => (read() ?? "") === "");
    return {
      node: element("div", {}, ...fields.map(([, { node }]) => node)),
      read: () => ((isNullable || !required) && isEmptied() ? undefined : valuesOf(fields)),
      isChanged: () => fields.some(([, { isChanged }]) => isChanged()),
      parts: () => fields,
    };
  }

  /** @type {(slot: Slot, depth: number) => Content | undefined} */
  function list({ name, label, schema, types, choices, shown, required }, depth) {
    const isTuple = schema.prefixItems || Array.isArray(schema.items);
    if (types.join() !== "array" || isTuple || choices || !Array.isArray(shown ?? [])) return;
    /** @type {Set<Field>} */
    const rows = new Set();
    const add = element("button", { type: "button", className: "add" }, `${words?.add}`);
    const node = element("div", {}, add);
    let made = 0;
    let isShortened = false;

    /** @param {unknown} [item] */
    function addRow(item) {
      const place = { name: `${name} ${++made}`, label: `${label} ${made}`, required: false };
      const row = field(place, schema.items, item, depth + 1);
      const ariaLabel = `${words?.remove}: ${place.name}`;
      const remove = element("button", { type: "button", className: "remove", ariaLabel }, "×");
      const line = element("div", { className: "row" }, row.node, remove);
      remove.onclick = () => {
        rows.delete(row);
        isShortened = true;
        line.remove();
        add.focus();
        node.dispatchEvent(new Event("input", { bubbles: true }));
      };
      rows.add(row);
      add.before(line);
      return line;
    }

    add.onclick = () => firstControl(addRow())?.focus();
    for (const item of shown ?? (required ? [undefined] : [])) addRow(item);
    // A row that holds nothing is no item, and so takes no index.
    const filled = () => [...rows].filter((row) => row.read() !== undefined);
    return {
      node,
      read: () =>
        required || shown || filled().length ? filled().map((row) => row.read()) : undefined,
      isChanged: () => isShortened || [...rows].some((row) => row.isChanged()),
      parts: () => filled().map((row, index) => [`${index}`, row]),
    };
  }

  const fields = fieldsOf(kindOf(parameters, parameters).schema, values, 0);
  return { fields: new Map(fields), read: () => valuesOf(fields) };
}

/** @type {(slot: Slot, style: Style) => Content} */
function single(slot, style) {
  const { node, read } = createControl(slot, style);
  Object.assign(node, { ariaRequired: `${slot.required}`, dir: "auto" });
  const atFirst = node.value;
  return { node, read, isChanged: () => node.value !== atFirst };
}

/** @type {(fields: [string, Field][]) => Record<string, unknown>} */
const valuesOf = (fields) =>
  Object.fromEntries(
    fields.map(([name, { read }]) => [name, read()]).filter(([, value]) => value !== undefined),
  );

/** @param {Element} within */
export const firstControl = (within) =>
  /** @type {HTMLElement | null} */ (within.querySelector("input, select, textarea"));
