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
    const id = _meta.pagehand.callId;
    return toMcp.result(forServer(await host.call({ id, name, arguments: args, caller: "chat", signal, onProgress })));
  },
  "page/undelivered": () => host.undelivered.all(),
  "page/delivered": ({ id }) => host.undelivered.remove(id),
});
