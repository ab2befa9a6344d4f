/** Runs the `confirm` function of a JavaScript tool. `_runtime/preview.py` is Python's side. */

import { isText, need } from "../../loader/tools.js";
import { encode } from "../displays/encode.js";
import { failure, toResult } from "../host/result.js";

/**
 * Rejects if the function fails, or returns something that is not a preview.
 * @param {import("../../loader/tools.js").Tool} tool
 * @param {import("../host/host.js").Asked} call
 * @param {number | undefined} maxResultChars
 * @returns {Promise<import("../../protocol/types.js").Previewed>}
 */
export async function runConfirm({ name, definition }, call, maxResultChars) {
  const { id, signal } = call;
  let made;
  try {
    // The function gets a copy, so that it cannot change the arguments that are to be allowed.
    const args = structuredClone(call.arguments ?? {});
    made = await /** @type {Function} */ (definition.confirm).call(definition, args, {
      id,
      signal,
    });
  } catch (/** @type {any} */ error) {
    if (error?.name !== "ToolError") throw error;
    const ending = toResult(failure("raised", name, error.message), maxResultChars);
    return { refusal: { ...ending, notice: error.message } };
  }
  const { question, show, danger, ...unknown } = isText(made) ? { question: made } : (made ?? {});
  // A misspelt `danger` must not pass for a harmless action.
  need(
    isText(question) && !Object.keys(unknown).length,
    "confirm must return a question, or {question, show, danger}",
  );
  const display = show == null ? undefined : encode(show);
  return { preview: { question, display, danger: !!danger } };
}
