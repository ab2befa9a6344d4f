/**
 * Lets the model's code call the page's tools. Each call is checked here in the page, where that
 * code cannot interfere.
 */

import { failure, toResult } from "../../page/host/result.js";
import { needsApproval } from "../../protocol/approval.js";
import { newId } from "../../protocol/id.js";
import { parseExact } from "../../protocol/json.js";
import { problemsWith } from "../../page/javascript/validate.js";
import { CALLS, RESULT_CHARS } from "./limits.js";

/** @typedef {import("../../page/host/result.js").Ending} Ending */

// The code gets whole results. One that is too large is refused and never truncated, because a
// total over some of the rows would be wrong but look right.
const WHOLE = { maxResultChars: 1e11, maxYieldedChars: RESULT_CHARS };

/**
 * Whether the model's code may call a tool: only reads that need no approval qualify.
 * @param {import("../../protocol/types.js").Declaration} tool
 */
export const isCallable = ({ language, options }) =>
  language !== "sandbox" && options.readOnly === true && !needsApproval(options);

/**
 * Returns the function through which one run of code calls tools.
 * @param {import("../../page/host/host.js").Host} host
 * @param {{session: import("../../loader/session.js").Session, signal: AbortSignal}} run Its
 *   `signal` is aborted once the run is over.
 * @returns {(name: string, json: string) => Promise<Ending>}
 */
export function callerFor(host, { session, signal }) {
  let count = 0;

  /** @type {(name: string, json: string) => Promise<Ending>} */
  async function call(name, json) {
    /** @type {(reason: import("../../page/host/result.js").Reason, detail?: string) => Ending} */
    const refuse = (reason, detail) => toResult(failure(reason, name, detail));
    if (++count > CALLS) return refuse("notRun", `one run of code can make ${CALLS} calls`);
    const tool = await host.find(name);
    if (!tool) return refuse("notFound");
    if (!isCallable(tool))
      return refuse("notRun", "code can call only read-only tools that need no approval");
    const args = parseExact(json);
    // A Python tool validates its own arguments, so only a JavaScript tool's are checked here.
    const problems = tool.language === "javascript" && problemsWith(tool.parameters, args);
    if (problems) return refuse("invalid", problems);
    const expects = (/** @type {unknown} */ now) => JSON.stringify(now) === JSON.stringify(tool);
    // With no `onDisplay`, what the tool shows is dropped.
    const asked = {
      id: `page_${newId()}`,
      name,
      arguments: args,
      session,
      signal,
      expects,
      settings: WHOLE,
    };
    const ending = await host.call({ ...asked, caller: "sandbox" });
    if (ending.result.length <= RESULT_CHARS) return ending;
    return refuse(
      "raised",
      `its result has ${ending.result.length} characters, ` +
        `and code can take ${RESULT_CHARS}; ask for less`,
    );
  }

  // The arguments can fail to parse only if the code has tampered with `tools`.
  return (name, json) =>
    call(name, json).catch((error) => toResult(failure("invalid", name, error)));
}
