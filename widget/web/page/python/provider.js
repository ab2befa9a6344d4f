/** Runs the page's Python tools, as an MCP client of the SDK's session. */

import { upgraded } from "../../protocol/approval.js";
import { fromMcp } from "../../protocol/mcp.js";
import { Peer } from "../../protocol/rpc.js";
import { visibleLinkTexts } from "../describe.js";
import { fetchForRead, mayHaveWritten } from "../host/requests.js";
import { failure, toResult } from "../host/result.js";
import { serialize } from "../host/serialize.js";
import { callPromisingNow } from "./internals.js";

// A crashed Python never answers. After this long, the page goes on without its Python tools.
const LIST_WAIT_MS = 15000;
const TICK_MS = 50;

/**
 * Returns the provider through which the host lists and runs Python tools.
 * @param {import("../../loader/core.js").Core} core
 * @param {(id: string, result: string) => void} presume Lets a handler that is about to leave the
 *   page store its result in advance.
 * @param {import("./packages.js").Packages} packages
 * @returns {import("../host/host.js").Provider}
 */
export function pythonProvider(core, presume, packages) {
  /** @type {Peer | undefined} */
  let peer;
  /**
   * @type {{version: number, tools: import("../../protocol/types.js").Declaration[]} | undefined}
   */
  let listed;

  function connect() {
    if (peer || !core.python) return peer;
    // These stand-ins for a pair of ports deliver within the current task, unlike real ports. So a
    // result arrives before a navigation can unload the page.
    /** @type {any[]} */
    const ends = [0, 1].map((side) => ({
      /** @param {string} data */
      postMessage: (data) => queueMicrotask(() => ends[1 - side].onmessage({ data })),
    }));
    core.python(ends[1], { ...helpers, presume });
    return (peer = new Peer(ends[0], {
      "pagehand/display": ({ requestId, display }) => peer?.optionsOf(requestId)?.show?.(display),
    }));
  }
  core.registry.watchers.add(connect);

  async function list() {
    const { version } = core.registry;
    const asked = connect()?.request(
      "tools/list",
      {},
      { signal: AbortSignal.timeout(LIST_WAIT_MS) },
    );
    /** @type {unknown[]} */
    const tools = (await asked?.catch(() => {}))?.tools ?? [];
    listed = {
      version,
      tools: tools.map(fromMcp.tool).map(({ options, ...tool }) => ({
        ...tool,
        // A page with its own PyScript may hold an older copy of the SDK.
        options: upgraded(options, options.format),
        language: "python",
      })),
    };
    return listed.tools;
  }

  /** @param {string} name */
  const lastListed = (name) => listed?.tools.find((tool) => tool.name === name);

  return {
    list,
    async find(name) {
      const known = listed?.version === core.registry.version && lastListed(name);
      return known || (await list()).find((tool) => tool.name === name);
    },
    shapes: async () =>
      connect()
        ?.request("pagehand/shapes", {}, { signal: AbortSignal.timeout(LIST_WAIT_MS) })
        .catch(() => {}),
    prepare: ({ options }, onProgress) =>
      packages.watch(packages.forTool(options.packages ?? []), onProgress),
    async check({ id, name, arguments: args, files }) {
      const _meta = { pagehand: { checkOnly: true, callId: id, files } };
      const signal = AbortSignal.timeout(LIST_WAIT_MS);
      const answer = await peer?.request(
        "tools/call",
        { name, arguments: args, _meta },
        { signal },
      );
      const { problems = [], notice } = answer._meta.pagehand;
      // A validator that raises a ToolError names no field.
      return notice ? [{ path: "", message: notice }] : problems;
    },
    async preview(call, settings) {
      const problem = packages.problem(lastListed(call.name)?.options.packages ?? []);
      if (problem) return { fault: problem };
      const _meta = { pagehand: { ...settings, callId: call.id, files: call.files } };
      const params = { name: call.name, arguments: call.arguments, _meta };
      return peer?.request("pagehand/preview", params, { signal: call.signal });
    },
    async run(call, settings) {
      // Do not download packages here, because the call's deadline is already running. `prepare`
      // did that.
      const problem =
        !settings.checkOnly && packages.problem(lastListed(call.name)?.options.packages ?? []);
      if (problem) return toResult(failure("notRun", call.name, problem));
      const _meta = { pagehand: { ...settings, callId: call.id, files: call.files } };
      return fromMcp.result(
        await peer?.request(
          "tools/call",
          { name: call.name, arguments: call.arguments, _meta },
          call,
        ),
      );
    },
  };
}

/** Functions that the SDK needs, and that only JavaScript can provide. */
export const helpers = {
  serialize,
  mayHaveWritten,
  fetchForRead,
  visibleLinkTexts,

  /**
   * Gives Python a port's messages on a stack that can be suspended, so that a handler can start
   * at once and still use `time.sleep` or `run_sync`.
   * @param {MessagePort} port
   * @param {import("pyodide/ffi").PyCallable} receive
   * @param {object} pyodide
   */
  listen(port, receive, pyodide) {
    port.onmessage = ({ data }) => {
      if ("Suspending" in WebAssembly) callPromisingNow(pyodide, receive, data);
      else receive(data);
    };
  },

  /**
   * An interrupt buffer for Pyodide, which polls index 0. A getter that looks at the clock
   * needs no second thread, and so no SharedArrayBuffer.
   * @param {number} signal
   */
  ticker(signal) {
    let next = performance.now() + TICK_MS;
    return {
      get 0() {
        if (performance.now() < next) return 0;
        next = performance.now() + TICK_MS;
        return signal;
      },
      set 0(_cleared) {},
    };
  },
};
