/** Finds the forms on show, gives each a tool's name, and writes its declaration. */

import { maxForms, reservedNames } from "../../../../sdk/pagehand/_contract/rules.json";
import { Visibility } from "../visibility.js";
import { fieldsOf } from "./fields.js";
import { tidy, titleOf } from "./labels.js";
import { READ_FORM } from "./read.js";
import { schemaOf, shorten } from "./schema.js";

/** @typedef {import("./targets.js").Found & {name: string}} Form */

const BUILT_INS = [...reservedNames, READ_FORM, "navigate", "search_products", "run_python"];
// These keep one form within the server's `limits.schema_chars`, and leave more than half of
// `limits.offer_chars` to the page's own tools.
const FORM_CHARS = 28000;
const ALL_FORMS_CHARS = 40000;

const HOW =
  "It types the values in for the visitor to check, and saves or sends nothing: the visitor does " +
  "that. Give only the fields to change. Passwords, card numbers and files are the visitor's to " +
  `enter. ${READ_FORM} gives the present values.`;

/**
 * Returns the forms that match the selector and have a field on show.
 * @param {string} selector
 * @param {(name: string) => boolean} isTaken Whether one of the page's own tools has a name.
 * @returns {Form[]}
 */
export function formsOnShow(selector, isTaken) {
  const visibility = new Visibility();
  /** @type {Form[]} */
  const forms = [];
  for (const form of document.querySelectorAll(selector)) {
    if (forms.length === maxForms) break;
    if (!(form instanceof HTMLFormElement)) continue;
    const fields = fieldsOf(form, visibility, true);
    const [first] = fields.values();
    if (!first) continue;
    const base = toolNameOf(form);
    /** @param {string} name */
    const isFree = (name) =>
      !isTaken(name) && !BUILT_INS.includes(name) && !forms.some((other) => other.name === name);
    let name = base;
    for (let count = 2; !isFree(name); count++) name = `${base.slice(0, 60)}_${count}`;
    forms.push({ name, form, fields, title: titleOf(form, first.controls[0], visibility) });
  }
  return forms;
}

/** @param {HTMLFormElement} form */
function toolNameOf(form) {
  const name = tidy(form.getAttribute("toolname")).replace(/\W/g, "_").replace(/^\d/, "_$&");
  return name.slice(0, 64) || "fill_form";
}

/**
 * Returns each form's description and schema.
 * @param {Form[]} forms
 * @param {boolean} isBasic Whether the site uses the basic model.
 */
export function describeForms(forms, isBasic) {
  let room = ALL_FORMS_CHARS;
  /** @type {Map<Form, {description: string, parameters: object}>} */
  const described = new Map();
  // Small forms go first, so that a large one gets the room that they leave.
  for (const form of forms.toSorted((a, b) => a.fields.size - b.fields.size)) {
    const share = Math.min(FORM_CHARS, room / (forms.length - described.size));
    const { parameters, leftOut } = schemaOf(form.fields, share, isBasic);
    room -= JSON.stringify(parameters).length;
    const authored = shorten(tidy(form.form.getAttribute("tooldescription")), 1000);
    const sentences = [
      authored || `Fill in the form “${shorten(form.title, 200)}” on the visitor's page.`,
      // The basic model matches a description to the visitor's words, so advice would mislead it.
      !isBasic && HOW,
      leftOut && `It also takes ${leftOut} more fields, whose names ${READ_FORM} gives.`,
    ];
    described.set(form, { description: sentences.filter(Boolean).join(" "), parameters });
  }
  return described;
}
