/**
 * Controls made from a schema, for the card and the inspector. One that nobody has touched gives
 * back the very value that it was given, and one that is emptied leaves its argument out.
 */

import { parseExact } from "../../protocol/json.js";
import { element } from "./dom.js";

/**
 * @typedef {object} Field
 * @property {HTMLElement} node
 * @property {() => unknown} read
 * @typedef {object} Slot
 * @property {string} name
 * @property {any} schema
 * @property {any} value
 * @property {boolean} required
 * @typedef {object} Style
 * @property {(slot: Slot, types: string[]) => string} note What stands under a field's name.
 * @property {Record<"add" | "remove" | "yes" | "no", string>} [words] Without them, all is typed as
 *   JSON.
 */

// A schema may hold itself. What lies deeper is typed as JSON.
const DEEPEST = 4;
/** @type {Record<string, string>} */
const PICKERS = { date: "date", "date-time": "datetime-local" };

/** @param {unknown} value */
export const asText = (value) =>
  typeof value === "string" ? value : (JSON.stringify(value) ?? "");

/**
 * @param {any} parameters
 * @param {Record<string, unknown>} values
 * @param {Style} style
 */
export function createFields(parameters, values, { note, words }) {
  /**
   * @type {(schema: any, values: any, depth: number) => {nodes: Map<string, HTMLElement>, read: ()
   *   => Record<string, unknown>}}
   */
  function group({ properties = {}, required }, values, depth) {
    // What the schema does not name would run too, so it must be in view.
    const names = [...new Set([...Object.keys(properties), ...Object.keys(values)])];
    const made = names.map((name) => {
      const [schema, value] = [properties, values].map((from) =>
        Object.hasOwn(from, name) ? from[name] : undefined,
      );
      return {
        name,
        ...field(
          { name, schema, value, required: Array.isArray(required) && required.includes(name) },
          depth,
        ),
      };
    });
    return {
      nodes: new Map(made.map(({ name, node }) => [name, node])),
      read: () =>
        Object.fromEntries(
          made.map(({ name, read }) => [name, read()]).filter(([, value]) => value !== undefined),
        ),
    };
  }

  /** @type {(slot: Slot, depth: number) => Field} */
  function field(given, depth) {
    const { schema, types } = resolve(given.schema, parameters);
    const slot = { ...given, schema };
    const { name, value } = slot;
    const caption = [
      element("b", {}, name),
      " ",
      element("span", { className: "note" }, note(slot, types)),
    ];
    const kind = words && depth < DEEPEST && !schema.enum ? types.join() : "";
    const isObject =
      kind === "object" && schema.properties && (value == null || value.constructor === Object);
    const isList =
      kind === "array" &&
      !schema.prefixItems &&
      !Array.isArray(schema.items) &&
      Array.isArray(value ?? []);
    const { node, read } = isObject
      ? record(slot, depth)
      : isList
        ? list(slot, depth)
        : control(slot, types, words);
    const whole =
      isObject || isList
        ? element("fieldset", { ariaLabel: name }, element("legend", {}, ...caption), node)
        : element("label", { className: "control" }, element("span", {}, ...caption), node);
    let touched = value === undefined;
    for (const type of ["input", "change"]) whole.addEventListener(type, () => (touched = true));
    return { node: whole, read: () => (touched ? read() : value) };
  }

  /** @type {(slot: Slot, depth: number) => Field} */
  function record({ schema, value, required }, depth) {
    const { nodes, read } = group(schema, value ?? {}, depth + 1);
    return {
      node: element("div", {}, ...nodes.values()),
      read: () => (required || Object.keys(read()).length ? read() : undefined),
    };
  }

  /** @type {(slot: Slot, depth: number) => Field} */
  function list({ name, schema, value, required }, depth) {
    /** @type {Set<Field>} */
    const rows = new Set();
    const add = element("button", { type: "button", className: "add" }, `${words?.add}`);
    const node = element("div", {}, add);
    const changed = () => node.dispatchEvent(new Event("input", { bubbles: true }));
    let made = 0;
    /** @param {unknown} [item] */
    function addRow(item) {
      const label = `${name} ${++made}`;
      const row = field(
        { name: label, schema: schema.items, value: item, required: false },
        depth + 1,
      );
      const remove = element(
        "button",
        { type: "button", className: "remove", ariaLabel: `${words?.remove}: ${label}` },
        "×",
      );
      const line = element("div", { className: "row" }, row.node, remove);
      remove.onclick = () => {
        rows.delete(row);
        line.remove();
        add.focus();
        changed();
      };
      rows.add(row);
      add.before(line);
      return line;
    }
    add.onclick = () => {
      firstControl(addRow())?.focus();
      changed();
    };
    for (const item of value ?? (required ? [undefined] : [])) addRow(item);
    const items = () => [...rows].map((row) => row.read()).filter((item) => item !== undefined);
    return { node, read: () => (required || value || items().length ? items() : undefined) };
  }

  return group(resolve(parameters, parameters).schema, values, 0);
}

/** @param {Element} within */
export const firstControl = (within) =>
  /** @type {HTMLElement | null} */ (within.querySelector("input, select, textarea"));

/**
 * Follows references, and sees through "this or null".
 * @type {(given: any, root: any) => {schema: any, types: string[]}}
 */
function resolve(given, root) {
  let schema = Object(given);
  for (let hops = 0; hops < DEEPEST; hops++) {
    const { $ref, anyOf, oneOf, allOf, ...rest } = schema;
    const branches = [anyOf ?? oneOf ?? allOf ?? []]
      .flat()
      .filter((branch) => branch?.type !== "null");
    if (typeof $ref === "string")
      schema = {
        ...$ref
          .split("/")
          .slice(1)
          .reduce((node, key) => node?.[key], root),
        ...rest,
      };
    else if (branches.length === 1) schema = { ...branches[0], ...rest };
  }
  const types = [schema.anyOf ?? schema.oneOf ?? schema]
    .flat()
    .flatMap((branch) => branch?.type ?? []);
  return { schema, types: types.filter((type) => type !== "null") };
}

/** @type {(slot: Slot, types: string[], words: Style["words"]) => Field} */
function control({ name, schema, value, required }, types, words) {
  const common = { ariaLabel: name, ariaRequired: `${required}`, dir: "auto" };
  /** @type {unknown[] | undefined} */
  const choices = schema.enum ?? (types.join() === "boolean" ? [true, false] : undefined);
  if (choices) {
    /** @param {unknown} choice */
    const worded = (choice) =>
      words && typeof choice === "boolean" ? words[choice ? "yes" : "no"] : asText(choice);
    const options = choices.map(
      (choice) =>
        new Option(
          worded(choice),
          asText(choice),
          false,
          JSON.stringify(choice) === JSON.stringify(value),
        ),
    );
    const select = Object.assign(document.createElement("select"), common);
    select.append(new Option("", ""), ...options);
    return { node: select, read: () => choices[select.selectedIndex - 1] };
  }
  const isText = types.join() === "string" || (!types.length && typeof value === "string");
  const text = value === null ? "" : asText(value);
  const picker =
    words && isText && Object.hasOwn(PICKERS, schema.format)
      ? dateInput(schema.format, text)
      : undefined;
  if (picker) return { ...picker, node: Object.assign(picker.node, common) };
  // An input would drop line breaks, and hide the end of what is being approved.
  const node = document.createElement(/[\r\n]|.{41}/.test(text) ? "textarea" : "input");
  Object.assign(node, common, {
    value: text,
    placeholder: asText(schema.default ?? ""),
    autocomplete: "off",
  });
  if (!isText) Object.assign(node, { autocapitalize: "off", spellcheck: false });
  // A phone's number pad has no minus sign.
  if (types.join() === "integer" && (schema.minimum ?? schema.exclusiveMinimum) >= 0)
    node.inputMode = "numeric";
  if (schema.pattern) node.dataset.pattern = schema.pattern;
  /** Text that is not JSON goes as it is, to meet the real validation. */
  function read() {
    if (!node.value) return undefined;
    try {
      return isText ? node.value : parseExact(node.value);
    } catch {
      return node.value;
    }
  }
  return { node, read };
}

/**
 * A time is shown in the visitor's zone, and read with its offset.
 * @type {(format: string, text: string) => Field | undefined} Nothing, if the picker could not show
 *   `text`.
 */
function dateInput(format, text) {
  const node = document.createElement("input");
  node.type = PICKERS[format];
  /** @param {Date} time */
  const local = (time) =>
    new Date(time.getTime() - time.getTimezoneOffset() * 60000).toJSON()?.slice(0, 19) ?? "";
  node.value = format === "date" ? text : local(new Date(text));
  if (text && !node.value) return;
  function read() {
    if (format === "date" || !node.value) return node.value || undefined;
    const time = new Date(node.value);
    const minutes = -time.getTimezoneOffset();
    return (
      `${local(time)}${minutes < 0 ? "-" : "+"}` +
      `${new Date(Math.abs(minutes) * 60000).toJSON().slice(11, 16)}`
    );
  }
  return { node, read };
}
