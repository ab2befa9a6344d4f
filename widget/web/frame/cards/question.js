/** Words the question of a card, a receipt or the page's prompt that has no preview. */

import { fillTemplate } from "../../protocol/templates.js";
import { isRecord } from "./schema.js";
import { strings } from "./strings.js";
import { wordValue } from "./values.js";

/**
 * @typedef {object} Question
 * @property {string} text
 * @property {string[][]} said The path of each argument that the text gives in full.
 */

/**
 * Returns the tool's own question, or else a general one with the tool's label.
 * @param {{template?: string | null, label: string, parameters: any}} tool
 * @param {Record<string, unknown>} args
 * @param {import("./values.js").Locale} locale
 * @returns {Question}
 */
export function wordQuestion({ template, label, parameters }, args, locale) {
  /** @type {string[][]} */
  const said = [];
  const filled = fillTemplate(template ?? label, parameters, args, (value, schema, path) => {
    if (isClearInASentence(value)) said.push(path);
    return wordValue(value, schema, parameters, locale);
  });
  return { text: template ? filled : general(filled, locale), said };
}

/**
 * Returns the question of a call in the chat. A card without a form has the server's wording.
 * @param {import("../../protocol/types.js").CallView} call
 * @param {Record<string, unknown>} args
 * @param {import("./values.js").Locale} locale
 * @returns {Question}
 */
export function questionOf(call, args, locale) {
  const form = formOf(call);
  if (form?.template || form?.label) return wordQuestion({ label: "", ...form }, args, locale);
  // An agent's question may name no tool, and then has no label.
  const asked = call.label ? general(call.label, locale) : strings.confirm_unnamed;
  return { text: call.approval?.question ?? asked, said: [] };
}

/** @param {import("../../protocol/types.js").CallView} call */
export const formOf = (call) => call.approval?.form ?? call.answeredForm;

/** @type {(label: string, locale: import("./values.js").Locale) => string} */
const general = (label, locale) => locale.strings.confirm.replace("{label}", () => label);

/**
 * A sentence hides an empty text, the shape of an object, and the ends of items that have commas.
 * @param {unknown} value
 */
function isClearInASentence(value) {
  /** @param {unknown} part */
  const isSimple = (part) => part !== "" && !isRecord(part) && !Array.isArray(part);
  if (!Array.isArray(value)) return isSimple(value);
  return value.every((item) => isSimple(item) && !JSON.stringify(item).includes(","));
}
