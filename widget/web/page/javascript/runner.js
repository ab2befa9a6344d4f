/** Serves the page's JavaScript tools on a port, as the Python SDK serves its own. */

import * as rules from "../../../../sdk/pagehand/_contract/rules.json";
import { Peer } from "../../protocol/rpc.js";
import { failure, unfinished } from "../host/outcome.js";
import { truncate } from "../host/truncate.js";

/**
 * @typedef {import("../../loader/tools.js").Tool} Tool
 * @typedef {ReturnType<typeof import("../host/calls.js").createCalls>} Calls
 * @typedef {import("../host/outcome.js").Outcome} Outcome
 */

// setTimeout fires at once for anything longer.
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/**
 * @param {MessagePort} port
 * @param {import("../../loader/core.js").Core} core
 * @param {Calls} calls
 */
export function serveTools(port, core, calls) {
  /** @type {import("../../protocol/rpc.js").Handler} */
  async function call({ name, arguments: args, _meta: meta }, { signal }) {
    const { callId, timeout = rules.timeout, maxResultChars, debug } = meta?.pagehand ?? {};
    const tool = core.ownTools().find((candidate) => candidate.name === name);
    const started = performance.now();
    let reports = 0;
    /** @param {unknown} text */
    const progress = (text) =>
      peer.notify("notifications/progress", {
        progressToken: meta?.progressToken,
        progress: ++reports,
        message: String(text),
      });
    const seconds = tool?.options.timeout ?? Math.min(timeout, tool?.atMost ?? Infinity);
    const { state, value, traceback } = tool
      ? await execute(tool, args ?? {}, { id: callId, progress, signal }, seconds, calls)
      : failure("notFound", name);
    const text = truncate(value, maxResultChars ?? rules.maxResultChars);
    if (tool && !tool.options.readOnly && callId) calls.keep(callId, state, text);
    else if (state === "succeeded" && callId) calls.keepRead(callId, text);
    const durationMs = performance.now() - started;
    const full = debug ? JSON.stringify(value) : text;
    const details = debug && { traceback, fullChars: full === text ? undefined : [...full].length };
    return {
      content: [{ type: "text", text }],
      isError: state !== "succeeded",
      _meta: { pagehand: { state, durationMs, ...details } },
    };
  }

  const peer = new Peer(port, {
    initialize: () => ({
      protocolVersion: rules.protocolVersion,
      capabilities: { tools: {} },
      serverInfo: { name: "pagehand-javascript", version: "1" },
    }),
    ping: () => ({}),
    "tools/list": () => ({
      tools: core.ownTools().map(({ name, description, parameters, options }) => ({
        name,
        description,
        inputSchema: parameters,
        annotations: { readOnlyHint: !!options.readOnly },
        _meta: { pagehand: options },
      })),
    }),
    "tools/call": call,
  });
}

/**
 * JavaScript cannot be interrupted, so a handler learns of Stop and its deadline by `call.signal`.
 * @param {Tool} tool
 * @param {unknown} args
 * @param {{id: string, progress: (text: string) => void, signal: AbortSignal}} call
 * @param {number} seconds
 * @param {Calls} calls
 * @returns {Promise<Outcome>}
 */
function execute(tool, args, call, seconds, calls) {
  const controller = new AbortController();
  call.signal.addEventListener("abort", () => controller.abort());
  return new Promise((resolve) => {
    const timer = setTimeout(
      () => {
        resolve(unfinished("timedOut", tool, seconds));
        controller.abort();
      },
      Math.min(seconds * 1000, LONGEST_TIMER_MS),
    );
    run(tool, args, { ...call, signal: controller.signal }, calls).then((outcome) => {
      clearTimeout(timer);
      resolve(outcome);
    });
  });
}

/** @type {(tool: Tool, args: unknown, call: object, calls: Calls) => Promise<Outcome>} */
async function run(tool, args, call, calls) {
  let value;
  try {
    value = await tool.handler.call(tool.definition, args, call);
  } catch (error) {
    console.error('Pagehand: tool "%s" raised', tool.name, error);
    if (calls.leaving()) return unfinished("interrupted", tool, "the visitor left the page");
    return { ...failure("raised", tool.name, describe(error)), traceback: traceOf(error) };
  }
  try {
    value = JSON.parse(calls.serialize(value));
  } catch (error) {
    console.error('Pagehand: tool "%s" returned a value that is not JSON', tool.name, error);
    return { ...failure("unserializable", tool.name, describe(error)), traceback: traceOf(error) };
  }
  return { state: (value?.error ?? false) === false ? "succeeded" : "failed", value };
}

/** @param {any} error Anything can be thrown. */
function describe(error) {
  return error?.message || error?.name || (typeof error === "object" ? "an error" : String(error));
}

/** @param {any} error Only Chromium starts a stack with the message. */
function traceOf(error) {
  const stack = typeof error?.stack === "string" ? error.stack : "";
  return stack.includes(describe(error)) ? stack : `${describe(error)}\n${stack}`;
}
