/** Checks a tool that was written for one of the hosted products, Kookee or TeamAI. */

import { checkTool } from "../../loader/tools.js";

/**
 * Like `checkTool`, but `confirm` defaults to false: pages written for those products expect a
 * write to run at once, and ask in its handler. The default is set after the check, which catches a
 * misspelt `confirm` only if the tool has none.
 * @type {typeof checkTool}
 */
export function checkHostedTool(definition, pattern) {
  const tool = checkTool(definition, pattern);
  tool.options.confirm ??= false;
  return tool;
}
