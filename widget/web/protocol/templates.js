/**
 * The templates of `confirm` and `label`, such as "Post on ticket {reply.ticket}?".
 *
 * A field names a parameter, and each dot reaches one level into it. `_contract/templates.py` has
 * the same rules, and `tests/support/templates.json` holds both to the same cases.
 */

import { templateField } from "../../../sdk/pagehand/_contract/rules.json";

/** Matches each field of a template, and captures its dotted name. */
export const FIELD = RegExp(templateField, "g");
/** Stands for a field that the call leaves out, and that has no default. */
const MISSING = "…";

/**
 * Returns the schemas that a field may have, looking through references and alternatives. There
 * are none if the tool has no such field.
 * @param {any} parameters The tool's schema.
 * @param {string[]} path The parts of the field's name.
 * @returns {any[]}
 */
export function schemasAt(parameters, path) {
  let found = [parameters];
  for (const name of path) {
    // A set also visits what is added during the loop, and visits a schema that refers to itself
    // only once.
    const schemas = new Set(found);
    found = [];
    for (const { $ref = "", anyOf, oneOf, allOf, properties = {} } of schemas) {
      const keys = /** @type {string[]} */ ($ref.split("/").slice(1));
      const target = $ref && keys.reduce((schema, key) => schema?.[key], parameters);
      for (const schema of [target, anyOf, oneOf, allOf].flat()) if (schema) schemas.add(schema);
      if (Object.hasOwn(properties, name)) found.push(properties[name]);
    }
  }
  return found;
}

/**
 * Returns the template with each field replaced by its argument, or else by its default.
 * @param {string} template
 * @param {any} parameters The tool's schema.
 * @param {unknown} args
 * @param {(value: unknown, schema: any, path: string[]) => string} [word] Words a field's value.
 */
export function fillTemplate(template, parameters, args, word = plainly) {
  return template.replace(FIELD, (_, /** @type {string} */ field) => {
    const path = field.split(".");
    /** @type {any} */
    let value = args;
    for (const [depth, name] of path.entries()) {
      if (typeof value !== "object" || !value || Array.isArray(value)) return MISSING;
      const schemas = schemasAt(parameters, path.slice(0, depth + 1));
      const withDefault = schemas.find((schema) => schema.default !== undefined);
      if (Object.hasOwn(value, name)) value = value[name];
      else if (withDefault) value = withDefault.default;
      else return MISSING;
    }
    return value === undefined ? MISSING : word(value, schemasAt(parameters, path)[0], path);
  });
}

/**
 * Words a value as the server does, which does not know the visitor's language.
 * @param {unknown} value
 */
function plainly(value) {
  const items = Array.isArray(value) && value.length ? value : [value];
  return items.map((item) => (typeof item === "string" ? item : JSON.stringify(item))).join(", ");
}
