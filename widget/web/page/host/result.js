/**
 * Builds the outcome of a call, and the JSON that its caller gets. The error messages come from
 * rules.json, so they match those of `outcome.py`.
 */

import { errors, maxResultChars } from "../../../../sdk/pagehand/_contract/rules.json";
import { forScripts } from "../../protocol/json.js";
import { truncate } from "./truncate.js";

/**
 * @typedef {keyof typeof errors} Reason
 * @typedef {{state: string, value: unknown, reason?: Reason, notice?: string,
 *   traceback?: string}} Outcome
 * @typedef {import("../../protocol/types.js").Result & {traceback?: string, fullChars?: number}}
 *   Ending A result, plus two fields that only the inspector sees: the traceback, and `fullChars`,
 *   the result's length before it was truncated.
 */

/** @type {(reason: Reason, name: string, detail?: unknown) => string} */
function wording(reason, name, detail) {
  return errors[reason].replace(/\{(\w+)\}/g, (_, key) => (key === "name" ? name : `${detail}`));
}

/**
 * The outcome of a call that did not succeed, with the standard message for its reason.
 * @type {(reason: Reason, name: string, detail?: unknown, state?: string) => Outcome}
 */
export function failure(reason, name, detail, state = "failed") {
  return { state, reason, value: { error: wording(reason, name, detail) } };
}

/**
 * The outcome of a call that started but did not finish properly. A read has simply failed. A write
 * may have happened, so its state is `unknown`.
 * @type {(reason: Reason, tool: {name: string, options: {readOnly?: boolean}}, detail: unknown) =>
 *   Outcome}
 */
export function unfinished(reason, { name, options }, detail) {
  if (options.readOnly) return failure(reason, name, detail);
  const cause = wording(reason, name, detail);
  const error = wording("unknown", name, /[.!?]$/.test(cause) ? cause : `${cause}.`);
  return { state: "unknown", reason, value: { error, outcome: "unknown" } };
}

/**
 * Turns an outcome's value into JSON of at most `limit` characters.
 * @type {(outcome: Outcome, limit?: number) => Ending}
 */
export function toResult({ value, ...rest }, limit = maxResultChars) {
  const [result, whole] = [truncate(value, limit), JSON.stringify(value)];
  return { ...rest, result, fullChars: whole === result ? undefined : [...whole].length };
}

/**
 * Returns a failure if the arguments hold a number that JavaScript would round.
 * @type {(name: string, args: unknown) => Outcome | undefined}
 */
export function inexact(name, args) {
  let number;
  forScripts(args, (digits) => (number ??= digits));
  return (
    number &&
    failure(
      "invalid",
      name,
      `JavaScript cannot hold ${number} exactly; the tool must take it as a string`,
    )
  );
}
