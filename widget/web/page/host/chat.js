/** The host as the frame's MCP server. */

import { protocolVersion } from "../../../../sdk/pagehand/_contract/rules.json";
import { toMcp } from "../../protocol/mcp.js";
import { forServer } from "./host.js";

/**
 * @param {import("./host.js").Host} host
 * @returns {Record<string, import("../../protocol/rpc.js").Handler>}
 */
export const chatMethods = (host) => ({
  initialize: () => ({ protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "pagehand", version: "1" } }),
  "tools/list": async () => ({ tools: (await host.tools()).map(toMcp.tool) }),
  "tools/call": async ({ name, arguments: args, _meta }, { signal, onProgress }) => {
    const { callId: id, readOnly, approved } = _meta.pagehand;
    /** @type {import("./host.js").Asked["expects"]} The tool may have been replaced since the model chose it. */
    const expects = (tool) => !tool || ((approved || !tool.options.confirm) && (!readOnly || !!tool.options.readOnly));
    const ending = await host.call({ id, name, arguments: args, caller: "chat", signal, onProgress, expects });
    // The server has counted it as claimed, so what did not run has failed.
    return toMcp.result(forServer(ending.state === "cancelled" ? { ...ending, state: "failed" } : ending));
  },
  "page/undelivered": () => host.undelivered.all(),
  "page/delivered": ({ id }) => host.undelivered.remove(id),
});
