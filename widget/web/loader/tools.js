/** Checks a JavaScript tool as it is registered. The server checks its schema in full. */

import { namePattern, reservedNames } from "../../../sdk/pagehand/_contract/rules.json";

/**
 * @typedef {Record<string, any>} Definition
 * @typedef {object} Tool
 * @property {Definition} definition As the site gave it.
 * @property {string} name
 * @property {string} description
 * @property {object} parameters
 * @property {number} [atMost] Seconds: a bound on the site's time limit, but not on `timeout`.
 * @property {(args: any, call: object) => unknown} handler
 * @property {import("../protocol/types.js").ToolOptions} options
 */

const TYPES = /^(object|array|string|number|integer|boolean|null)$/;

/** @param {unknown} value */
const isText = (value) => typeof value === "string" && value.trim() !== "";
/** @param {unknown} value */
const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/**
 * @param {Definition} definition
 * @param {string} [pattern] For the name.
 * @returns {Tool}
 */
export function checkTool(definition, pattern = namePattern) {
  const { description, confirm, timeout, examples, ...rest } = definition ?? {};
  const name = isText(rest.name) ? rest.name.trim() : "";
  const handler = rest.execute ?? rest.handler;
  const label = rest.displayName ?? rest.label;
  const readOnly = rest.readOnly ?? rest.read_only;
  const given = rest.parameters ?? {};
  const parameters = JSON.stringify(given) === "{}" ? { type: "object", properties: {} } : given;

  /** @type {(holds: unknown, rule: string) => void} */
  const need = (holds, rule) => {
    if (!holds) throw new TypeError(`Tool "${name}": ${rule}.`);
  };
  /** @type {(schema: any, path: string) => void} */
  const checkSchema = (schema, path) => {
    if (typeof schema === "boolean") return;
    need(isObject(schema), `${path} must be a JSON Schema, such as {type: "string"}`);
    const { type = [], required = [], properties = {}, items } = schema;
    need([type].flat().every((t) => TYPES.test(t)), `${path}.type must be a JSON type, not ${type}`);
    need(Array.isArray(required), `${path}.required must be a list of names`);
    need(Array.isArray(schema.enum ?? []), `${path}.enum must be a list`);
    need(isObject(properties), `${path}.properties must be an object`);
    for (const key in properties) checkSchema(properties[key], `${path}.properties.${key}`);
    if (items && !Array.isArray(items)) checkSchema(items, `${path}.items`);
  };

  need(RegExp(`^${pattern}$`).test(name), `name must match ${pattern}, like "get_order"`);
  need(!reservedNames.includes(name), "that name is reserved for articles; choose another");
  need(isText(description), "description is missing; say what the tool does and when to use it");
  need(typeof handler === "function", "handler (or execute) must be a function");
  need(!rest.inputSchema, "inputSchema is called parameters here");
  need(
    parameters.type === "object",
    'parameters must be a JSON Schema: {type: "object", properties: {…}}',
  );
  checkSchema(parameters, "parameters");
  need(typeof (label ?? "") === "string", "label must be text");
  need(typeof (readOnly ?? true) === "boolean", "readOnly must be true or false");
  need(typeof (confirm ?? true) === "boolean" || isText(confirm), "confirm must be true or text");
  need(Number.isFinite(timeout ?? 1) && (timeout ?? 1) > 0, "timeout must be seconds, above 0");
  need(Array.isArray(examples ?? []) && (examples ?? []).every(isText), "examples must be texts");
  return {
    definition: { ...definition, name },
    name,
    description,
    parameters: JSON.parse(JSON.stringify(parameters)),
    handler,
    options: { label, readOnly, confirm, timeout, examples },
  };
}
