/** webmcp.js: publishes the page's tools to the browser's own agents. `data-webmcp` loads it. */

import { Broker } from "../broker/broker.js";

/** @param {import("../../page/host/providers.js").Wiring} wiring */
export function start(wiring) {
  const broker = (wiring.broker ??= new Broker(wiring));
  /** @type {Map<string, AbortController>} By the JSON of the tool as it was published. */
  const published = new Map();

  broker.watchTools(async (tools) => {
    const wanted = new Map(tools.map((tool) => [JSON.stringify(tool), tool]));
    for (const [json, registration] of published) {
      if (wanted.has(json)) continue;
      registration.abort();
      published.delete(json);
    }
    for (const [json, tool] of wanted) {
      if (published.has(json)) continue;
      const registration = new AbortController();
      published.set(json, registration);
      await publish(broker, tool, registration.signal);
    }
  });
}

/**
 * @param {Broker} broker
 * @param {import("../broker/broker.js").Tool} tool
 * @param {AbortSignal} signal Withdraws the tool.
 */
async function publish(broker, { name, description, inputSchema, annotations, _meta }, signal) {
  const { label, confirm } = _meta.pagehand;
  /**
   * A failure is returned, since the browser hides the message of anything thrown.
   * @type {(args: unknown, options?: {signal?: AbortSignal}) => Promise<string | undefined>}
   */
  const execute = async (args, options) => {
    // A copy, so that what the visitor allows cannot be changed afterwards.
    const given = JSON.parse(JSON.stringify(args ?? {}));
    return (await broker.call("webmcp", name, given, options?.signal)).result;
  };
  const hints = { ...annotations, consequentialHint: !!confirm, untrustedContentHint: true };
  try {
    await Reflect.get(document, "modelContext").registerTool(
      { name, title: label, description, inputSchema, annotations: hints, execute },
      { signal },
    );
  } catch (error) {
    // The site's own code may have published that name.
    console.error('Pagehand: tool "%s" could not be published over WebMCP.', name, error);
  }
}
