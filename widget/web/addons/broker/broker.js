/**
 * Stands between the page's tools and all who call them, on a page where the chat is not the only
 * caller. It keeps the writes in one order, and keeps tracebacks in the page.
 */

import { protocolVersion, timeout } from "../../../../sdk/pagehand/_contract/rules.json";
import { failure } from "../../page/host/outcome.js";
import { newId } from "../../protocol/id.js";
import { Peer } from "../../protocol/rpc.js";
import { portPair } from "./pair.js";
import { ask } from "./prompt.js";
import { createQueue } from "./queue.js";
import { problemsWith } from "./validate.js";

/**
 * @typedef {import("../../loader/names.js").Language} Language
 * @typedef {import("../../page/host/providers.js").Wiring} Wiring
 * @typedef {object} Tool As `tools/list` gives it, and who holds it.
 * @property {Language} language
 * @property {string} name
 * @property {string} description
 * @property {any} inputSchema
 * @property {{readOnlyHint: boolean}} annotations
 * @property {{pagehand: import("../../loader/tools.js").Tool["options"] & {builtIn?: boolean}}} _meta
 * @typedef {object} Call What is known of a call so far.
 * @property {string} id
 * @property {string} name
 * @property {unknown} arguments
 * @property {"chat" | "hand" | "webmcp"} caller
 * @property {string} state
 * @property {string} [result] The JSON that the caller gets.
 * @property {number} [durationMs]
 * @property {number} [fullChars] The length of a result before it was truncated.
 * @property {string} [traceback]
 * @typedef {{signal?: AbortSignal, onProgress?: (text: string) => void}} Options
 */

// The ids of calls that the server never hears of.
const LOCAL = "page_";
// Python that has crashed never answers, and must not hold up the other tools for good.
const LIST_WAIT_MS = 15000;
const GRACE_MS = 10000;

export class Broker {
  /** Whether to ask for tracebacks and full lengths. */
  debug = false;
  /** @type {Set<(call: Call) => void>} */
  observers = new Set();
  #wiring;
  #core;
  /** @type {Map<Language, Peer>} */
  #providers = new Map();
  #writes = createQueue();
  /** A prompt holds up the later calls that did not come from the chat, but not the chat's. */
  #turns = createQueue();
  /** @type {Set<string>} Tools whose last write may or may not have happened. */
  #doubtful = new Set();

  /** @param {Wiring} wiring */
  constructor(wiring) {
    this.#wiring = wiring;
    this.#core = wiring.core;
  }

  /**
   * Gives `callback` the page's tools now, and after every change.
   * @param {(tools: Tool[]) => unknown} callback
   */
  watchTools(callback) {
    const queue = createQueue();
    let due = false;
    const refresh = () => {
      if (due) return;
      due = true;
      queue(async () => {
        due = false;
        const lists = await Promise.all([this.#list("python"), this.#list("javascript")]);
        await callback(lists.flat());
      }).catch(reportError);
    };
    const changed = () => {
      refresh();
      // Whether a built-in is active is known only once the page's scripts have run.
      this.#wiring.settled().then(refresh);
    };
    this.#core.watchers.add(changed);
    changed();
  }

  /**
   * Serves one language's tools to the chat frame.
   * @param {Language} language
   * @param {MessagePort} port
   */
  serve(language, port) {
    /** @type {(method: string) => import("../../protocol/rpc.js").Handler} */
    const relay = (method) => (params) => this.#provider(language).request(method, params);
    const frame = new Peer(port, {
      initialize: relay("initialize"),
      ping: relay("ping"),
      "tools/list": relay("tools/list"),
      "tools/call": async ({ name, arguments: args, _meta: meta }, { signal }) => {
        const { callId: id = LOCAL + newId(), ...limits } = meta?.pagehand ?? {};
        let progress = 0;
        /** @param {string} message */
        const onProgress = (message) =>
          meta?.progressToken !== undefined &&
          frame.notify("notifications/progress", {
            progressToken: meta.progressToken,
            progress: ++progress,
            message,
          });
        /** @type {Call} */
        const call = { id, name, arguments: args, caller: "chat", state: "waiting" };
        const tool = await this.#find(name, language);
        const run = () => this.#run(call, language, tool, limits, { signal, onProgress });
        const { state, result, durationMs } = await this.#inOrder(call, tool, limits.timeout, run);
        return {
          content: [{ type: "text", text: result }],
          isError: state !== "succeeded",
          _meta: { pagehand: { state, durationMs } },
        };
      },
    });
  }

  /**
   * A call that does not pass the server, whose checks and approval are therefore made here.
   * @param {"hand" | "webmcp"} caller
   * @param {string} name
   * @param {unknown} args
   * @param {AbortSignal} [signal]
   * @returns {Promise<Call>}
   */
  async call(caller, name, args, signal) {
    /** @type {Call} */
    const call = { id: LOCAL + newId(), name, arguments: args, caller, state: "waiting" };
    const language = this.#holder(name);
    const tool = await this.#find(name, language);
    if (!tool) return this.#refuse(call, "failed", "notFound");
    const { confirm } = tool._meta.pagehand;
    const { timeout, maxResultChars } = this.#core.limits;

    const start = async () => {
      // What was checked and allowed must be what runs.
      if (JSON.stringify(await this.#find(name, this.#holder(name))) !== JSON.stringify(tool)) {
        return this.#refuse(call, "cancelled", "notRun", "it changed or was removed meanwhile");
      }
      return this.#run(call, language, tool, { timeout, maxResultChars }, { signal });
    };
    const take = async () => {
      const refusal = await this.#check(tool, args);
      if (refusal) return this.#update(call, { state: "failed", result: refusal });
      const repeat = this.#doubtful.has(name);
      if ((confirm || repeat) && !signal?.aborted) {
        this.#update(call, { state: "awaiting_approval" });
        if (!(await ask(tool, call, repeat, signal)) && !signal?.aborted) {
          return this.#refuse(call, "declined", "notRun", "the visitor declined it");
        }
      }
      return this.#inOrder(call, tool, timeout, start);
    };
    this.#update(call, {});
    return tool.annotations.readOnlyHint && !confirm ? take() : this.#turns(take);
  }

  /**
   * @param {Tool} tool
   * @param {unknown} args
   * @returns {Promise<string | undefined>} The result for arguments that break the schema.
   */
  async #check({ language, name, inputSchema }, args) {
    if (language === "javascript") {
      const problems = problemsWith(inputSchema, args);
      return problems && JSON.stringify(failure("invalid", name, problems).value);
    }
    // Python checks again as it runs, but the visitor should not be asked about a doomed call.
    const params = { name, arguments: args, _meta: { pagehand: { checkOnly: true } } };
    const { isError, content } = await this.#provider(language).request("tools/call", params);
    return isError ? content[0].text : undefined;
  }

  /**
   * @param {Call} call
   * @param {Tool | undefined} tool
   * @param {number | undefined} siteTimeout
   * @param {() => Promise<Call>} run
   */
  #inOrder(call, tool, siteTimeout, run) {
    if (!tool || tool.annotations.readOnlyHint) return run();
    this.#update(call, { state: "waiting" });
    const seconds = tool._meta.pagehand.timeout ?? siteTimeout ?? timeout;
    return this.#writes(() => this.#wiring.calls.staying().then(run), seconds * 1000 + GRACE_MS);
  }

  /**
   * @param {Call} call
   * @param {Language} language
   * @param {Tool | undefined} tool
   * @param {{timeout?: number, maxResultChars?: number}} limits
   * @param {Options} options
   */
  async #run(call, language, tool, limits, options) {
    const { id: callId, name } = call;
    if (options.signal?.aborted) return this.#refuse(call, "cancelled", "notRun", "it was cancelled");
    this.#update(call, { state: "running" });
    const pagehand = { ...limits, callId, debug: this.debug };
    const params = { name, arguments: call.arguments, _meta: { pagehand } };
    try {
      const { content, _meta } = await this.#provider(language).request("tools/call", params, options);
      return this.#update(call, { ..._meta.pagehand, result: content[0].text });
    } catch (error) {
      if (!options.signal?.aborted) throw error;
      return this.#update(call, { state: tool?.annotations.readOnlyHint ? "cancelled" : "unknown" });
    }
  }

  /**
   * @param {Call} call
   * @param {string} state
   * @param {"notFound" | "notRun"} kind
   * @param {string} [detail]
   */
  #refuse(call, state, kind, detail) {
    return this.#update(call, { state, result: JSON.stringify(failure(kind, call.name, detail).value) });
  }

  /**
   * @param {Call} call
   * @param {Partial<Call>} changes
   */
  #update(call, changes) {
    Object.assign(call, changes);
    if (call.state === "unknown") this.#doubtful.add(call.name);
    if (call.state === "succeeded") this.#doubtful.delete(call.name);
    for (const observer of this.observers) observer(call);
    return call;
  }

  /** @param {string} name One that has no owner may be a built-in. */
  #holder(name) {
    return this.#core.names.owner(name) ?? "python";
  }

  /**
   * @param {string} name
   * @param {Language} language
   */
  async #find(name, language) {
    return (await this.#list(language)).find((tool) => tool.name === name);
  }

  /**
   * @param {Language} language
   * @returns {Promise<Tool[]>}
   */
  async #list(language) {
    if (language === "python" && !this.#core.python) return [];
    const { tools } = await this.#provider(language)
      .request("tools/list", {}, { signal: AbortSignal.timeout(LIST_WAIT_MS) })
      .catch(() => ({ tools: [] }));
    return tools.map((/** @type {Tool} */ tool) => ({ ...tool, language }));
  }

  /** @param {Language} language */
  #provider(language) {
    let provider = this.#providers.get(language);
    if (provider) return provider;
    const { calls, connect } = this.#wiring;
    const [ours, theirs] = portPair();
    this.#providers.set(language, (provider = new Peer(ours)));
    connect(language, theirs, {
      ...calls,
      keep: (id, state, result) => void (id.startsWith(LOCAL) || calls.keep(id, state, result)),
    });
    const clientInfo = { name: "pagehand-page", version: "1" };
    provider.request("initialize", { protocolVersion, capabilities: {}, clientInfo });
    provider.notify("notifications/initialized");
    return provider;
  }
}
