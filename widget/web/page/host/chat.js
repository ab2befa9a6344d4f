/** The host as the frame's MCP server. */

import { protocolVersion } from "../../../../sdk/pagehand/_contract/rules.json";
import { toMcp } from "../../protocol/mcp.js";
import { forServer } from "./host.js";

/** @typedef {import("../../protocol/types.js").Declaration} Declaration */

/**
 * @param {import("./host.js").Host} host
 * @param {{offer: (host: import("./host.js").Host) => Promise<Declaration[]>,
 *   guard: (name: string) => Promise<(tool: Declaration) => boolean>}} declarations What stands in for Python's tools.
 * @param {(callId: string, json: string, kinds: string[]) => void} onShown
 * @returns {Record<string, import("../../protocol/rpc.js").Handler>}
 */
export const chatMethods = (host, declarations, onShown) => ({
  initialize: () => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "pagehand", version: "1" },
  }),
  "tools/list": async () => ({ tools: (await declarations.offer(host)).map(toMcp.tool) }),
  "tools/call": async ({ name, arguments: args, _meta }, { signal, onProgress }) => {
    const { callId: id, readOnly, approved, files } = _meta.pagehand;
    const asDeclared = await declarations.guard(name);
    /** @type {import("./host.js").Asked["expects"]} The tool may have been replaced since the model chose it. */
    const expects = (tool) =>
      !tool ||
      (asDeclared(tool) &&
        (approved || !tool.options.confirm) &&
        (!readOnly || !!tool.options.readOnly));
    /** @type {import("./shown.js").OnDisplay} */
    const onDisplay = (...shown) => onShown(id, ...shown);
    const ending = await host.call({
      id,
      name,
      arguments: args,
      files,
      caller: "chat",
      signal,
      onProgress,
      onDisplay,
      expects,
    });
    // The server has counted it as claimed, so what did not run has failed.
    return toMcp.result(
      forServer(ending.state === "cancelled" ? { ...ending, state: "failed" } : ending),
    );
  },
  // A built-in can tell beforehand that it would fail.
  "page/vet": async ({ id, name, arguments: args }) => {
    if (!(await host.find(name))?.options.builtIn) return {};
    const ending = await host.providers.python.run(
      { id, name, arguments: args, caller: "chat" },
      { checkOnly: true },
      () => {},
    );
    return ending.state === "failed" ? { refusal: forServer(ending) } : {};
  },
  "page/undelivered": () => host.undelivered.all(),
  "page/delivered": ({ id }) => host.undelivered.remove(id),
});
