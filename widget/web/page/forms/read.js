/** `read_form`, the only way by which the forms' present values reach the model. */

import { isCardNumber } from "./private.js";
import { toJson } from "./values.js";

export const READ_FORM = "read_form";
// Of a result's characters, this many are left for its outer keys and its note.
const MARGIN_CHARS = 200;

/**
 * @param {string} label
 * @returns {import("../../protocol/types.js").Declaration}
 */
export const readDeclaration = (label) => ({
  name: READ_FORM,
  description:
    "Read what the forms on the visitor's page hold now. The values come under the name of the " +
    "tool that fills each form.",
  parameters: {
    type: "object",
    properties: {
      skip: { type: "integer", description: "Only when an earlier result asks for it." },
    },
  },
  options: { label, readOnly: true, builtIn: true },
  language: "forms",
});

/**
 * Returns as many values as a result has room for, and says how to get the rest.
 * @param {{name: string, fields: Map<string, import("./controls.js").Field>}[]} forms
 * @param {number} skip How many fields earlier calls have read.
 * @param {number} limit The most characters of a result.
 */
export function readForms(forms, skip, limit) {
  const all = forms.flatMap(({ name: form, fields }) =>
    [...fields].map(([name, field]) => ({ form, name, value: toJson(field, field.read()) })),
  );
  const rest = all.filter(({ value }) => !isCardNumber(value)).slice(skip);
  let room = limit - MARGIN_CHARS - JSON.stringify(forms.map(({ name }) => name)).length;
  // The first value is taken whatever its length, and is then cut as any long result is.
  const taken = rest.filter(
    ({ name, value }, at) => (room -= JSON.stringify([name, value]).length) >= 0 || !at,
  );
  /** @type {Record<string, unknown>} */
  const result = {};
  if (taken.length < rest.length) {
    const next = `Call ${READ_FORM} with skip=${skip + taken.length} for them.`;
    result.more = `${rest.length - taken.length} more fields were left out. ${next}`;
  }
  for (const form of new Set(taken.map((entry) => entry.form))) {
    const own = taken.filter((entry) => entry.form === form);
    result[form] = Object.fromEntries(own.map(({ name, value }) => [name, value]));
  }
  return result;
}
