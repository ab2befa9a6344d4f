/** webmcp.js: publishes the page's tools to the browser's own agents. `data-webmcp` loads it. */

import { needsApproval } from "../../protocol/approval.js";
import { parseExact } from "../../protocol/json.js";
import { directCalls } from "../direct/calls.js";

/** @param {import("../direct/calls.js").Page} page */
export function start(page) {
  const direct = directCalls(page);
  /** @type {Map<string, AbortController>} By the JSON of the tool as it was published. */
  const published = new Map();

  direct.watchTools(async (tools) => {
    // Only the visitor can choose a file, and the sandbox holds the chat's data.
    const open = tools.filter(({ options, language }) => !options.files && language !== "sandbox");
    const wanted = new Map(open.map((tool) => [JSON.stringify(tool), tool]));
    for (const [json, registration] of published) {
      if (wanted.has(json)) continue;
      registration.abort();
      published.delete(json);
    }
    for (const [json, tool] of wanted) {
      if (published.has(json)) continue;
      const registration = new AbortController();
      published.set(json, registration);
      await publish(direct, tool, registration.signal);
    }
  });
}

/**
 * @param {import("../direct/calls.js").DirectCalls} direct
 * @param {import("../direct/calls.js").Declaration} tool
 * @param {AbortSignal} signal Withdraws the tool.
 */
async function publish(direct, { name, description, parameters, options }, signal) {
  const { label, readOnly } = options;
  /**
   * A failure is returned, since the browser hides the message of anything thrown.
   * @type {(args: unknown, options?: {signal?: AbortSignal}) => Promise<string | undefined>}
   */
  const execute = async (args, asked) => {
    // A copy, so that what the visitor allows cannot be changed afterwards.
    const given = parseExact(JSON.stringify(args ?? {}));
    return (await direct.call({ caller: "webmcp", name, arguments: given, signal: asked?.signal }))
      .result;
  };
  const hints = {
    readOnlyHint: !!readOnly,
    consequentialHint: needsApproval(options),
    untrustedContentHint: true,
  };
  try {
    await Reflect.get(document, "modelContext").registerTool(
      { name, title: label, description, inputSchema: parameters, annotations: hints, execute },
      { signal },
    );
  } catch (error) {
    // The site's own code may have published that name.
    console.error('Pagehand: tool "%s" could not be published over WebMCP.', name, error);
  }
}
