/** Writes the JSON Schema of a form's tool. It holds none of the form's present values. */

import { helpOf, tidy } from "./labels.js";

/**
 * @typedef {import("./controls.js").Field} Field
 * @typedef {import("./controls.js").Choice} Choice
 * @typedef {{choices: number, chars: number}} Detail The most choices that a field lists, and the
 *   most characters of each of its texts.
 */

/**
 * A large form is described in less and less detail, until it fits.
 * @type {Detail[]}
 */
const DETAILS = [
  { choices: 50, chars: 200 },
  { choices: 12, chars: 100 },
  { choices: 4, chars: 60 },
  { choices: 0, chars: 40 },
];
const EXAMPLES = 3;

/**
 * How the value of each of these input types is written.
 * @type {Record<string, string | undefined>}
 */
export const SHAPES = {
  date: "YYYY-MM-DD",
  time: "HH:MM",
  "datetime-local": "YYYY-MM-DDTHH:MM",
  month: "YYYY-MM",
  week: "YYYY-Www",
  color: "#rrggbb",
};
/** @type {Record<string, string | undefined>} */
const FORMATS = { date: "date", email: "email", url: "uri" };

/**
 * Returns the schema, and the number of fields for which it had no room.
 * @param {Map<string, Field>} fields
 * @param {number} room The most characters of JSON.
 * @param {boolean} byText Whether a choice is listed by its text and not its value. The basic model
 *   needs that, since it looks for a choice among the visitor's own words.
 */
export function schemaOf(fields, room, byText) {
  const listed = [...fields].map(([name, field]) => ({ name, field, all: field.choices?.() }));
  /** @type {[string, object][]} */
  let fitting = [];
  for (const detail of DETAILS) {
    let left = room;
    fitting = listed
      .map(({ name, field, all }) => {
        const choices = byText ? all?.map((choice) => named(choice, all)) : all;
        return /** @type {[string, object]} */ ([name, property(field, choices, detail)]);
      })
      .filter((entry) => (left -= JSON.stringify(entry).length) >= 0);
    if (left >= 0) break;
  }
  const parameters = { type: "object", properties: Object.fromEntries(fitting) };
  return { parameters, leftOut: fields.size - fitting.length };
}

/**
 * Puts a choice's text in place of its value, if the list is short and that text is unique.
 * @type {(choice: Choice, all: Choice[]) => Choice}
 */
function named(choice, all) {
  const { value, text } = choice;
  if (!value || !text || all.length > DETAILS[0].choices) return choice;
  const rivals = all.filter(
    (other) => other !== choice && [other.value, other.text].includes(text),
  );
  return rivals.length ? choice : { value: text, text };
}

/** @type {(field: Field, choices: Choice[] | undefined, detail: Detail) => object} */
function property(field, choices, detail) {
  const [control] = field.controls;
  /** @param {string} text */
  const cut = (text) => shorten(text, detail.chars);
  const { notes, ...schema } =
    field.kind === "choices"
      ? choicesSchema(field, choices, detail)
      : field.kind === "switch"
        ? { type: "boolean", notes: [] }
        : textSchema(field);
  const authored = control.closest("[toolparamdescription]")?.getAttribute("toolparamdescription");
  const isRequired = control.required && control.type !== "checkbox";
  const about = authored
    ? [shorten(tidy(authored), 2 * detail.chars)]
    : [shorten(field.label, 2 * detail.chars), cut(helpOf(control)), isRequired && "Required"];
  const sentences = [...about, ...notes].filter((text) => typeof text === "string" && text);
  const description = sentences.map((text) => `${text}`.replace(/\.$/, "")).join(". ");
  return description ? { ...schema, description } : schema;
}

/**
 * The texts of choices go into the description, because providers drop the titles of a schema.
 * @type {(field: Field, choices: Choice[] | undefined, detail: Detail) =>
 *   {notes: (string | false | undefined)[]}}
 */
function choicesSchema({ multiple }, choices, detail) {
  const values = [...new Set(choices?.map(({ value }) => value))];
  const isListed = values.length > 0 && values.length <= detail.choices;
  /** @param {Choice} choice */
  const pair = ({ value, text }) => `${JSON.stringify(value)} = ${shorten(text, detail.chars)}`;
  let note = choices ? "It has no choices yet" : "Give a choice's text, or words to search for it";
  if (choices && isListed) {
    const pairs = choices.filter(({ value, text }) => text && text !== value).map(pair);
    note = pairs.join("; ");
  } else if (choices?.length) {
    const some = choices.filter(({ value }) => value).slice(0, Math.min(EXAMPLES, detail.choices));
    const examples = some.length ? `, such as ${some.map(pair).join("; ")}` : "";
    note = `One of ${choices.length} choices${examples}. Give its value or its text`;
  }
  const item = isListed ? { type: "string", enum: values } : { type: "string" };
  const notes = [note, multiple && "The list replaces all that is chosen"];
  return { ...(multiple ? { type: "array", items: item, uniqueItems: true } : item), notes };
}

/** @type {(field: Field) => {notes: (string | false | undefined)[]}} */
function textSchema(field) {
  const input = /** @type {HTMLInputElement} */ (field.controls[0]);
  const type = field.type ?? input.type;
  if (type === "number" || type === "range") return numberSchema(input);
  const shape = SHAPES[type];
  const schema = {
    type: "string",
    format: input.multiple ? undefined : FORMATS[type],
    minLength: input.minLength > 0 ? input.minLength : undefined,
    maxLength: input.maxLength >= 0 ? input.maxLength : undefined,
    pattern: isPortable(input.pattern) ? input.pattern : undefined,
  };
  const bounds = shape ? [input.min && `From ${input.min}`, input.max && `Until ${input.max}`] : [];
  return { ...schema, notes: [shape && `As ${shape}`, ...bounds] };
}

/** @param {HTMLInputElement} input */
function numberSchema(input) {
  const isRange = input.type === "range";
  const minimum = toNumber(input.min) ?? (isRange ? 0 : undefined);
  const maximum = toNumber(input.max) ?? (isRange ? 100 : undefined);
  const step = input.step === "any" ? undefined : Math.abs(toNumber(input.step) || 1);
  // A browser counts steps from the minimum, and a schema from 0. A step such as 0.01 has no exact
  // binary form, so validators would refuse 19.99 as its multiple.
  const isMultiple = step && (minimum ?? 0) % step === 0 && Number.isInteger(step * 1024);
  const notes = [!!step && !isMultiple && `In steps of ${step}`];
  return { type: "number", minimum, maximum, multipleOf: isMultiple ? step : undefined, notes };
}

/** @param {string} text */
const toNumber = (text) => (text && Number.isFinite(Number(text)) ? Number(text) : undefined);

/**
 * Whether a pattern is one that any provider can compile. A provider that cannot would refuse the
 * whole request.
 * @param {string | undefined} pattern
 */
function isPortable(pattern) {
  try {
    return !!pattern && !/\\[pPuk]|\(\?</.test(pattern) && !!new RegExp(pattern, "u");
  } catch {
    return false;
  }
}

/** @type {(text: string, most: number) => string} */
export const shorten = (text, most) =>
  text.length > most ? `${[...text].slice(0, most).join("")}…` : text;
