/** Answers the frame's MCP requests, such as `tools/list` and `tools/call`, by way of the host. */

import { protocolVersion } from "../../../../sdk/pagehand/_contract/rules.json";
import { marked, needsApproval } from "../../protocol/approval.js";
import { toMcp } from "../../protocol/mcp.js";

/** @typedef {import("./host.js").Asked} Asked */

/**
 * Picks the fields of a result that the server may have. A traceback never leaves the page.
 * @param {import("./result.js").Ending} ending
 */
function forServer({ state, result, reason, notice, durationMs, displays }) {
  return { state, result, reason, notice, durationMs, displays };
}

/**
 * Returns the handlers of the frame's requests about tools, for one visitor.
 * @param {import("../tools.js").Tools} tools
 * @param {import("../connection.js").Visit} visit
 * @param {(shown: {callId: string, kinds: string[]}) => void} onShown
 * @returns {Record<string, import("../../protocol/rpc.js").Handler>}
 */
export function chatMethods({ host, declarations, ready }, visit, onShown) {
  const { session, undelivered, displays } = visit;
  return {
    initialize: () => ({
      protocolVersion,
      capabilities: { tools: {} },
      serverInfo: { name: "pagehand", version: "1" },
    }),

    async "tools/list"() {
      const tools = await declarations.offer(host);
      return { tools: tools.map((tool) => toMcp.tool({ ...tool, options: marked(tool.options) })) };
    },

    async "tools/call"({ name, arguments: args, _meta }, { signal, onProgress }) {
      const {
        callId: id,
        conversation,
        readOnly,
        approved,
        previewed,
        files,
        target,
      } = _meta.pagehand;
      const asDeclared = await declarations.guard(name);
      const ending = await host.call({
        id,
        name,
        arguments: args,
        files,
        target,
        caller: "chat",
        session,
        signal,
        onProgress,
        // The tool may have been replaced since the model chose it. Run it only if it still matches
        // what was declared and approved.
        expects: (tool) =>
          !tool ||
          (asDeclared(tool) &&
            (approved || !needsApproval(tool.options)) &&
            !target === !tool.options.target &&
            (previewed || !tool.options.preview) &&
            (!readOnly || !!tool.options.readOnly)),
        onDisplay(json, kinds) {
          displays.add(conversation.id, id, kinds.length - 1, json);
          onShown({ callId: id, kinds });
        },
        keep: (kept, isRead) => undelivered.add(conversation.token, id, forServer(kept), isRead),
      });
      // The server has already recorded the call as claimed, so a call that did not run is reported
      // as failed.
      const state = ending.state === "cancelled" ? "failed" : ending.state;
      return toMcp.result(forServer({ ...ending, state }));
    },

    // The built-in `navigate` can tell beforehand that a call would fail, which spares the visitor
    // a useless card. No other tool is checked, so its card shows without waiting for Python.
    async "page/vet"({ id, name, arguments: args }) {
      if (name !== "navigate") return {};
      await ready(undefined);
      if (!(await host.find(name))?.options.builtIn) return {};
      /** @type {Asked} */
      const call = { id, name, arguments: args, caller: "chat", session };
      const ending = await host.providers.python.run(call, { checkOnly: true }, () => {});
      return ending.state === "failed" ? { refusal: forServer(ending) } : {};
    },

    // Where the page cannot check an edit, the server and the call itself still do.
    async "page/check"({ id, name, arguments: args, files }, { signal }) {
      const tool = await host.find(name);
      /** @type {Asked} */
      const call = { id, name, arguments: args, files, caller: "chat", session, signal };
      const checking = tool && host.providers[tool.language]?.check?.(call);
      return { problems: (await checking?.catch(() => {})) ?? [] };
    },

    async "page/preview"({ id, name, arguments: args, files }, { signal }) {
      /** @type {Asked} */
      const call = { id, name, arguments: args, files, caller: "chat", session, signal };
      const { refusal, ...previewed } = await host.preview(call);
      return refusal ? { refusal: forServer(refusal) } : previewed;
    },

    // A receipt is stored as one more display of its call, so it leaves the browser when those do.
    "page/receipt": ({ conversation, callId, json }) =>
      displays.add(conversation, callId, "receipt", json),

    "page/undelivered": ({ token }) => undelivered.of(token),
    "page/delivered": ({ id }) => undelivered.remove(id),
  };
}
