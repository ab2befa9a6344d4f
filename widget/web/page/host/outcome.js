/** How a JavaScript tool's call ended, in the words that `_outcome.py` uses for Python's. */

import { errors } from "../../../../sdk/pagehand/_contract/rules.json";

/**
 * @typedef {{state: string, value: unknown, traceback?: string}} Outcome
 * @typedef {keyof typeof errors} Kind
 */

/** @type {(kind: Kind, name: string, detail?: unknown) => string} */
function wording(kind, name, detail) {
  return errors[kind].replace(/\{(\w+)\}/g, (_, key) => (key === "name" ? name : `${detail}`));
}

/** @type {(kind: Kind, name: string, detail?: unknown) => Outcome} */
export function failure(kind, name, detail) {
  return { state: "failed", value: { error: wording(kind, name, detail) } };
}

/** @type {(kind: Kind, tool: import("../../loader/tools.js").Tool, detail: unknown) => Outcome} */
export function unfinished(kind, { name, options }, detail) {
  if (options.readOnly) return failure(kind, name, detail);
  const error = wording("unknown", name, wording(kind, name, detail));
  return { state: "unknown", value: { error, outcome: "unknown" } };
}
