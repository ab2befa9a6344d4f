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
  const dialect = /** @type {"4" | "7" | "2019-09" | undefined} */ (
    /(?<=draft-0)[47]|2019-09/.exec(schema.$schema)?.[0]
  );
  let errors;
  try {
    ({ errors } = new Validator(structuredClone(schema), dialect ?? "2020-12").validate(
      bare(args),
    ));
  } catch (error) {
    // A `$ref` to nothing, or a pattern that does not compile.
    return `the schema cannot be applied (${String(error).split("\n")[0]})`;
  }
  if (!errors.length) return;
  const causes = errors.filter(({ keyword }) => !WRAPPERS.includes(keyword));
  return (causes.length ? causes : errors)
    .slice(0, PROBLEMS_SHOWN)
    .map(({ instanceLocation, error }) => {
      const field = decodeURI(instanceLocation).split("/").slice(1).join(".");
      return (field && `${field}: `) + error.replace(/\.$/, "");
    })
    .join("; ");
}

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
