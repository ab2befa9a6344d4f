/** Decides at which field of a form each problem belongs, and words it for the visitor. */

/**
 * @typedef {import("../../protocol/types.js").Problem} Problem
 * @typedef {Pick<import("./fields.js").Field, "slot" | "read" | "parts">} Field
 * @typedef {Record<string, string | undefined>} Strings
 */

/**
 * The key of the string for each keyword of JSON Schema. Its `{limit}` is the keyword's value.
 * @type {Strings}
 */
const WORDING = {
  minimum: "field_at_least",
  maximum: "field_at_most",
  exclusiveMinimum: "field_more_than",
  exclusiveMaximum: "field_less_than",
  multipleOf: "field_multiple",
  minLength: "field_too_short",
  maxLength: "field_too_long",
  minItems: "field_too_few",
  maxItems: "field_too_many",
  uniqueItems: "field_repeated",
  pattern: "bad_format",
};

/**
 * Returns one message for each field that has a problem. The key of the whole form is undefined.
 * @template {Field} F
 * @param {Problem[]} problems
 * @param {[string, F][]} fields
 * @param {Strings} strings
 * @returns {Map<F | undefined, string>}
 */
export function placeProblems(problems, fields, strings) {
  const placed = problems.flatMap((problem) => {
    const steps = problem.path.replace(/\[(\d+)\]/g, ".$1");
    const field = /** @type {F | undefined} */ (fieldAt(steps, fields));
    const inside = /** @type {[string, F][]} */ (field ? (field.parts?.() ?? []) : fields);
    // A validator blames the object for a missing field.
    const missing = inside.filter(([, { slot, read }]) => slot.required && read() === undefined);
    if (problem.keyword === "required" && missing.length) {
      return missing.map(([, field]) => ({ field, text: strings.field_required, rank: 0 }));
    }
    const text = problem.message ?? limitOf(problem, field, strings);
    if (text) return [{ field, text, rank: 0 }];
    // Each alternative of an optional object fails along with the field inside that is to blame.
    const isBlamedInside = ({ path = "" }) =>
      path.startsWith(problem.path) && /^[.[]/.test(path.slice(problem.path.length));
    const lacksField = ({ path = "", keyword = "" }) =>
      path === problem.path && keyword === "required";
    if (field?.parts && problems.some(isBlamedInside)) return [];
    if (missing.length && problems.some(lacksField)) return [];
    return [{ field, text: mistypeOf(problem, field, strings), rank: 1 }];
  });
  const messages = new Map();
  for (const { field, text } of placed.sort((a, b) => a.rank - b.rank)) {
    if (!messages.has(field)) messages.set(field, text);
  }
  return messages;
}

/**
 * Returns the innermost field on a dotted path. pydantic's paths may go on past the last field.
 * @type {(path: string, fields: [string, Field][]) => Field | undefined}
 */
function fieldAt(path, fields) {
  const [name, field] = fields.find(([name]) => `${path}.`.startsWith(`${name}.`)) ?? [""];
  return field && (fieldAt(path.slice(name.length + 1), field.parts?.() ?? []) ?? field);
}

/** @type {(problem: Problem, field: Field | undefined, strings: Strings) => string | undefined} */
function limitOf({ keyword = "" }, field, strings) {
  const limit = field?.slot.schema[keyword];
  if (limit === undefined || !Object.hasOwn(WORDING, keyword)) return;
  if (field?.read() === "") return strings.field_required;
  return strings[`${WORDING[keyword]}`]?.replace("{limit}", () => JSON.stringify(limit));
}

/** @type {(problem: Problem, field: Field | undefined, strings: Strings) => string | undefined} */
function mistypeOf({ keyword }, field, strings) {
  const types = field?.slot.types ?? [];
  if (field?.slot.choices) return strings.field_refused;
  if (types.includes("number") && (keyword || types.includes("string")))
    return strings.field_number;
  if (types.join() === "integer" && keyword) return strings.field_whole_number;
  return field?.slot.schema.format ? strings.bad_format : strings.field_refused;
}
