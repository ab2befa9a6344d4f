/**
 * The entry point of webmcp.js, which publishes the page's tools to the browser's own agents.
 * `data-webmcp` loads it.
 */

import { needsApproval } from "../../protocol/approval.js";
import { parseExact } from "../../protocol/json.js";
import { fillTemplate } from "../../protocol/templates.js";
import { directCalls } from "../direct/calls.js";

/**
 * Keeps the published tools in step with the page's tools.
 * @param {import("../direct/calls.js").Page} page
 */
export function start(page) {
  const direct = directCalls(page);
  /**
   * The registrations, by the JSON of the tool as it was published.
   * @type {Map<string, AbortController>}
   */
  const published = new Map();

  direct.watchTools(async (tools) => {
    // Leave out tools that take a file, which only the visitor can choose; the sandbox, which holds
    // the chat's data; and forms, which the browser publishes itself if the site wants that.
    const publishable = tools.filter(
      ({ options, language }) => !options.files && !["sandbox", "forms"].includes(language),
    );
    const wanted = new Map(publishable.map((tool) => [JSON.stringify(tool), tool]));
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
 * @param {AbortSignal} signal Aborting this withdraws the tool.
 */
async function publish(direct, { name, description, parameters, options }, signal) {
  const { label, readOnly } = options;
  // A title is for the tool, not for one call, so a label's fields have no values.
  const title = label && fillTemplate(label, {}, {});
  /**
   * Runs the tool for an agent. A failure is returned as a result, because the browser hides the
   * message of anything thrown.
   * @type {(args: unknown, options?: {signal?: AbortSignal}) => Promise<string | undefined>}
   */
  const execute = async (args, asked) => {
    // Copy the arguments, so that the caller cannot change them after the visitor has approved
    // them.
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
      { name, title, description, inputSchema: parameters, annotations: hints, execute },
      { signal },
    );
  } catch (error) {
    // The site's own code may have published that name.
    console.error('Pagehand: tool "%s" could not be published over WebMCP.', name, error);
  }
}
