/** Fills a form with a call's arguments, reads each field back, and reports what took. */

import { Visibility } from "../visibility.js";
import { nextTask } from "./changes.js";
import { isSame } from "./controls.js";
import { fieldsOf, isOpen } from "./fields.js";
import { addRowsFor } from "./inlines.js";
import { isCardNumber } from "./private.js";
import { toJson, toValue, Unfit } from "./values.js";

/**
 * @typedef {import("./controls.js").Field} Field
 * @typedef {import("./controls.js").Value} Value
 * @typedef {{field: Field, before: Value, wanted: Value}} Written
 *
 * @typedef {object} Report
 * @property {Map<string, string>} refused Why each of these arguments did not take.
 * @property {Map<string, unknown>} filled What each of these fields holds now.
 * @property {string[]} adjusted The filled fields that do not hold exactly what was given.
 */

// A change can reveal a field or load its choices, as a country does for its regions. So what did
// not fit is tried again after each of these pauses.
const RETRY_PAUSES_MS = [50, 250, 700];
// A framework may check or reformat a value a moment after its event.
const SETTLE_MS = 50;
const NO_FIELD = "The form has no such field that you may fill.";

/** @param {number} ms */
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * @param {() => HTMLFormElement | undefined} currentForm Gives nothing once the form has gone.
 * @param {Record<string, unknown>} args
 * @param {import("./changes.js").Changes} changes Is told of each change.
 * @param {AbortSignal} signal Once it is aborted, no further field is written.
 * @returns {Promise<Report>}
 */
export async function fill(currentForm, args, changes, signal) {
  // Some models send null for every argument that they mean to leave out.
  const given = new Map(Object.entries(args).filter(([, value]) => value !== null));
  const refused = new Map([...given.keys()].map((name) => [name, NO_FIELD]));
  /** @type {Map<string, Written>} */
  const written = new Map();
  const form = currentForm();
  if (form) changes.rows = addRowsFor(form, [...given.keys()]);

  /** Writes the arguments that have not been written yet, in the order of the page. */
  async function writeRest() {
    const now = currentForm();
    for (const [name, field] of now ? fieldsOf(now, new Visibility()) : []) {
      if (!refused.has(name)) continue;
      try {
        const wanted = await toValue(field, given.get(name), signal);
        if (signal.aborted) refused.set(name, "The call ran out of time.");
        if (signal.aborted || currentForm() !== now || !field.controls.every(isOpen)) continue;
        const before = field.read();
        if (isCardNumber(before)) continue;
        written.set(name, { field, before, wanted });
        refused.delete(name);
        if (!isSame(before, wanted)) field.write(wanted);
        await nextTask();
      } catch (error) {
        if (!(error instanceof Unfit)) throw error;
        refused.set(name, error.message);
      }
    }
  }

  await writeRest();
  for (const ms of RETRY_PAUSES_MS) {
    if (!refused.size || !written.size || signal.aborted) break;
    await pause(ms);
    await writeRest();
  }
  await pause(SETTLE_MS);

  /** @type {Report} */
  const report = { refused, filled: new Map(), adjusted: [] };
  const last = currentForm();
  const redrawn = last && fieldsOf(last, new Visibility());
  for (const [name, { field: first, before, wanted }] of written) {
    // A framework may have replaced a control while it drew the change.
    const field = first.controls[0].isConnected ? first : redrawn?.get(name);
    const problem = field ? problemWith(field, before, wanted) : "The field has left the page.";
    if (problem) refused.set(name, problem);
    if (!field) continue;
    if (problem && !isSame(field.read(), before)) {
      field.write(before);
      await nextTask();
    }
    const after = field.read();
    if (!isSame(after, before)) changes.add(field, before, after);
    if (problem) continue;
    report.filled.set(name, toJson(field, after));
    if (!isSame(after, wanted) || field.search) report.adjusted.push(name);
  }
  return report;
}

/**
 * Says why a field did not take what was written to it, if it did not.
 * @type {(field: Field, before: Value, wanted: Value) => string | undefined}
 */
function problemWith(field, before, wanted) {
  const now = field.read();
  // A page may reformat a text, but any other value either stays or does not.
  const isReformatted = field.kind === "text" && now !== before && now !== "";
  if (!isSame(now, wanted) && !isReformatted) return "The page did not keep this value.";
  return field.controls.find((c) => c.willValidate && !c.validity.valid)?.validationMessage;
}
