/** A tool as the hosted products take it. */

import { checkTool } from "../../loader/tools.js";

/**
 * Their pages rely on a write running at once, and ask in its handler. The default is set after
 * the check, which refuses a misspelt `confirm` only where the tool has none.
 * @type {typeof checkTool}
 */
export function checkHostedTool(definition, pattern) {
  const tool = checkTool(definition, pattern);
  tool.options.confirm ??= false;
  return tool;
}
