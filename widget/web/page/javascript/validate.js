/** Checks a JavaScript tool's arguments where the server cannot. The validator needs no `eval`. */

import { format, Validator } from "@cfworker/json-schema";

const PROBLEMS_SHOWN = 5;
// These only say that something inside them failed, which the next entry explains.
const WRAPPERS = ["properties", "items", "prefixItems", "allOf", "$ref", "false"];

// As in Python and on the server, `format` describes a value and does not restrict it.
for (const name in format) delete format[name];

/**
 * @param {any} schema
 * @param {unknown} args
 * @returns {string | undefined} What is wrong, naming the field.
 */
export function problemsWith(schema, args) {
  let errors;
  try {
    errors = errorsOf(schema, args, { firstOnly: true });
  } catch (error) {
    // A `$ref` to nothing, or a pattern that does not compile.
    return `the schema cannot be applied (${String(error).split("\n")[0]})`;
  }
  if (!errors.length) return;
  const causes = errors.filter(({ keyword }) => !WRAPPERS.includes(keyword));
  const told = (causes.length ? causes : errors)
    .slice(0, PROBLEMS_SHOWN)
    .map(({ instanceLocation, error }) => {
      const field = pathOf(instanceLocation);
      return (field && `${field}: `) + error.replace(/\.$/, "");
    });
  const names = Object.keys(schema.properties ?? {});
  const isMisnamed = Object.keys(args ?? {}).some((name) => !names.includes(name));
  if (isMisnamed && names.length) told.push(`the known names are: ${names.join(", ")}`);
  return told.join("; ");
}

/**
 * Returns every problem, for a card's form. Throws if the schema cannot be applied.
 * @type {(schema: any, args: unknown) => import("../../protocol/types.js").Problem[]}
 */
export function problemsByField(schema, args) {
  const errors = errorsOf(schema, args, { firstOnly: false });
  // The validator also counts each field that has failed as one that the schema does not name.
  const ignored = [...WRAPPERS, "additionalProperties"];
  const causes = errors.filter(({ keyword }) => !ignored.includes(keyword));
  return (causes.length ? causes : errors).map(({ instanceLocation, keyword }) => ({
    path: pathOf(instanceLocation),
    keyword,
  }));
}

/**
 * @param {any} schema
 * @param {unknown} args
 * @param {{firstOnly: boolean}} options Whether to stop at an object's first bad field.
 */
function errorsOf(schema, args, { firstOnly }) {
  const dialect = /** @type {"4" | "7" | "2019-09" | undefined} */ (
    /(?<=draft-0)[47]|2019-09/.exec(schema.$schema)?.[0]
  );
  const validator = new Validator(structuredClone(schema), dialect ?? "2020-12", firstOnly);
  return validator.validate(bare(args)).errors;
}

/** @param {string} pointer Such as "#/lines/0". */
const pathOf = (pointer) => decodeURI(pointer).split("/").slice(1).join(".");

/**
 * Without prototypes, where the validator would find a field called "constructor" in any object.
 * @param {unknown} value
 */
function bare(value) {
  return JSON.parse(JSON.stringify(value), (_, part) =>
    part && typeof part === "object" && !Array.isArray(part)
      ? Object.setPrototypeOf(part, null)
      : part,
  );
}
