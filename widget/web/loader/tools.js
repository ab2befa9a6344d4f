/** Checks a JavaScript tool as it is registered. The server checks its schema in full. */

import { namePattern, reservedNames } from "../../../sdk/pagehand/_contract/rules.json";
import { FIELD, schemasAt } from "../protocol/templates.js";

/**
 * @typedef {import("../types/pagehand.js").Tool} Definition
 * @typedef {{[Field in keyof Definition | "inputSchema"]?: any}} Unchecked A definition whose
 *   values may be anything. tsc fails if a field is read that the published declarations lack.
 * @typedef {object} Tool A JavaScript tool that has passed the checks.
 * @property {Definition} definition The definition as the site gave it.
 * @property {string} name
 * @property {string} description
 * @property {object} parameters
 * @property {number} [atMost] A cap, in seconds, on the site's default time limit. It does not
 *   apply to a tool that sets its own `timeout`.
 * @property {import("../types/pagehand.js").Handler} handler
 * @property {object} unknown The fields of the definition that mean nothing to Pagehand.
 * @property {import("../protocol/types.js").ToolOptions} options
 */

const TYPES = /^(object|array|string|number|integer|boolean|null)$/;

/**
 * Whether a key looks like a misspelling of "confirm": the two share four fifths of their letters.
 * The Python SDK uses the same threshold.
 * @param {string} key
 */
const nearConfirm = (key) =>
  /^c|onf/.test(key) &&
  [..."confirm"].filter((letter) => key.includes(letter)).length * 5 >= (key.length + 7) * 2;

/**
 * Whether a value is a string that is not blank.
 * @param {unknown} value
 */
export const isText = (value) => typeof value === "string" && value.trim() !== "";
/** @param {unknown} value */
const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/**
 * Throws a TypeError that states the rule, unless the condition holds.
 * @type {(holds: unknown, rule: string) => void}
 */
export function need(holds, rule) {
  if (!holds) throw new TypeError(`${rule}.`);
}

/**
 * Checks a tool's definition and resolves its alternative spellings. Throws a TypeError that names
 * the first fault.
 * @param {Definition} definition
 * @param {string} [pattern] The regular expression that the name must match.
 * @returns {Tool}
 */
export function checkTool(definition, pattern = namePattern) {
  const {
    name: named,
    description,
    parameters: schema,
    confirm,
    timeout,
    examples,
    ...spellings
  } = /** @type {Unchecked} */ (definition ?? {});
  const {
    execute,
    handler: run,
    displayName,
    label: title,
    readOnly: reads,
    read_only,
    ...unknown
  } = spellings;
  const name = isText(named) ? named.trim() : "";
  const [handler, label, readOnly] = [execute ?? run, displayName ?? title, reads ?? read_only];
  const parameters =
    JSON.stringify(schema ?? {}) === "{}" ? { type: "object", properties: {} } : schema;

  /** @type {(holds: unknown, rule: string) => void} */
  const check = (holds, rule) => need(holds, `Tool "${name}": ${rule}`);
  /** @type {(schema: any, path: string) => void} */
  const checkSchema = (schema, path) => {
    if (typeof schema === "boolean") return;
    check(isObject(schema), `${path} must be a JSON Schema`);
    const { type = [], required = [], properties = {}, items } = schema;
    check(
      [type].flat().every((t) => TYPES.test(t)),
      `${path}.type must be a JSON type, not ${type}`,
    );
    check(Array.isArray(required), `${path}.required must be a list`);
    check(Array.isArray(schema.enum ?? []), `${path}.enum must be a list`);
    check(isObject(properties), `${path}.properties must be an object`);
    for (const key of Object.keys(properties))
      checkSchema(properties[key], `${path}.properties.${key}`);
    if (items && !Array.isArray(items)) checkSchema(items, `${path}.items`);
  };

  check(RegExp(`^${pattern}$`).test(name), `name must match ${pattern}`);
  check(!reservedNames.includes(name), "name is reserved");
  check(isText(description), "description must be text");
  check(typeof handler === "function", "handler (or execute) must be a function");
  check(!unknown.inputSchema, "unknown field inputSchema; write parameters");
  check(
    parameters.type === "object",
    'parameters must be a JSON Schema: {type: "object", properties: {…}}',
  );
  checkSchema(parameters, "parameters");
  check(typeof (label ?? "") === "string", "label must be text");
  check(typeof (readOnly ?? true) === "boolean", "readOnly must be true or false");
  check(
    ["boolean", "function"].includes(typeof (confirm ?? true)) || isText(confirm),
    "confirm must be boolean, text or a function",
  );
  for (const template of [confirm, label].filter(isText)) {
    for (const [field, path] of template.matchAll(FIELD)) {
      check(schemasAt(parameters, path.split(".")).length, `${field} must be a parameter`);
    }
  }
  for (const key of Object.keys(unknown)) {
    // A site may add fields of its own, which page.js only warns of. A misspelt `confirm` is an
    // error, because ignoring it could skip the approval.
    check(
      confirm != null || !nearConfirm(key.toLowerCase()),
      `unknown field ${key}; write confirm`,
    );
  }
  check(Number.isFinite(timeout ?? 1) && (timeout ?? 1) > 0, "timeout must be seconds, above 0");
  check(
    Array.isArray(examples ?? []) && (examples ?? []).every(isText),
    "examples must be a list of texts",
  );
  return {
    definition: { ...definition, name },
    name,
    description,
    parameters: JSON.parse(JSON.stringify(parameters)),
    handler,
    unknown,
    options: { label, readOnly, confirm, timeout, examples },
  };
}
