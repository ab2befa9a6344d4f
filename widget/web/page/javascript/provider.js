/** Runs the tools that the site has registered from JavaScript. */

import * as rules from "../../../../sdk/pagehand/_contract/rules.json";
import { chunk } from "../../protocol/chunk.js";
import { encode } from "../displays/encode.js";
import { timer } from "../host/queue.js";
import { mayHaveWritten } from "../host/requests.js";
import { failure, inexact, toResult, unfinished } from "../host/result.js";
import { serialize } from "../host/serialize.js";
import { runConfirm } from "./preview.js";
import { warnOfUnknownFields } from "./unknown-fields.js";

/**
 * @typedef {import("../../loader/tools.js").Tool} Tool
 * @typedef {import("../host/result.js").Outcome} Outcome
 */

/**
 * Whether a schema has keywords that the server skips, because a client could make them take for
 * ever. The page applies those itself.
 * @param {{parameters: unknown}} tool
 */
const needsValidator = ({ parameters }) =>
  /"(pattern|unevaluated)\w*":/.test(JSON.stringify(parameters));

/**
 * Returns the provider through which the host lists and runs JavaScript tools.
 * @param {import("../../loader/core.js").Core} core
 * @returns {import("../host/host.js").Provider}
 */
export function javascriptProvider(core) {
  const { registry } = core;
  warnOfUnknownFields(registry);
  /** @type {(tool: Tool) => import("../../protocol/types.js").Declaration} */
  const declared = ({ name, description, parameters, options }) => ({
    name,
    description,
    parameters,
    // A `confirm` function stays in the page, as the handler does.
    options:
      typeof options.confirm === "function"
        ? { ...options, confirm: true, preview: true }
        : options,
    language: "javascript",
  });
  /** @param {string} name */
  const own = (name) => /** @type {Tool} */ (registry.tools.get(name));
  /** @type {typeof import("./validate.js") | undefined} Fetched when a tool first needs it. */
  let validator;
  /** @type {(tool: Tool, args: unknown) => Outcome | undefined} A refusal of bad arguments. */
  function mismatch(tool, args) {
    if (!needsValidator(tool)) return;
    if (!validator) return failure("notRun", tool.name, "the check of its arguments did not load");
    const problems = validator.problemsWith(tool.parameters, args ?? {});
    return problems ? failure("invalid", tool.name, problems) : undefined;
  }
  return {
    list: async () => registry.javascript().map(declared),
    find: async (name) => declared(own(name)),
    async prepare(tool) {
      if (needsValidator(tool)) validator ??= await chunk("validate.js", core.base).catch(() => {});
    },
    async check({ name, arguments: args }) {
      /** @type {typeof import("./validate.js")} */
      const { problemsByField } = await chunk("validate.js", core.base);
      return problemsByField(own(name).parameters, args);
    },
    async preview(call, { maxResultChars }) {
      const tool = own(call.name);
      const refusal = inexact(tool.name, call.arguments) ?? mismatch(tool, call.arguments);
      if (refusal) return { refusal: toResult(refusal) };
      return runConfirm(tool, call, maxResultChars);
    },
    async run(call, { timeout = rules.timeout, maxResultChars }, onLate) {
      const [tool, started] = [own(call.name), performance.now()];
      const seconds = tool.options.timeout ?? Math.min(timeout, tool.atMost ?? Infinity);
      /** @param {Outcome} outcome */
      const ended = (outcome) => ({
        ...toResult(outcome, maxResultChars),
        durationMs: performance.now() - started,
      });
      const refusal = inexact(tool.name, call.arguments) ?? mismatch(tool, call.arguments);
      return ended(
        refusal ??
          (await execute(tool, call, seconds, core.maskErrors, (late) => onLate(ended(late)))),
      );
    },
  };
}

/**
 * Runs a handler under its deadline. JavaScript cannot be interrupted, so the handler learns of
 * Stop and of the deadline through `call.signal`. If it succeeds after Stop, `onLate` gets the
 * outcome.
 * @type {(tool: Tool, call: import("../host/host.js").Running, seconds: number, masked: boolean,
 *   onLate: (outcome: Outcome) => void) => Promise<Outcome>}
 */
function execute(
  tool,
  { id, arguments: args, signal, onProgress, show: pass },
  seconds,
  masked,
  onLate,
) {
  const controller = new AbortController();
  /** @param {unknown} text */
  const progress = (text) => void onProgress?.(String(text));
  let shown = 0;
  /** @param {unknown} display */
  function show(display) {
    if (shown >= rules.maxDisplays)
      throw new RangeError(`A call can show at most ${rules.maxDisplays} displays.`);
    const json = encode(display);
    shown++;
    pass?.(json);
  }
  return new Promise((resolve, reject) => {
    signal?.addEventListener("abort", () => controller.abort(reject(signal.reason)));
    const stop = timer(
      () => controller.abort(resolve(unfinished("timedOut", tool, seconds))),
      seconds * 1000,
    );
    // The handler gets a copy of the arguments, so that it cannot change its caller's.
    run(
      tool,
      structuredClone(args ?? {}),
      { id, progress, show, signal: controller.signal },
      masked,
    ).then((outcome) => {
      stop();
      if (!signal?.aborted) resolve(outcome);
      else if (outcome.state === "succeeded") onLate(outcome);
    });
  });
}

/**
 * Calls the handler, and turns what it returns or throws into an outcome.
 * @type {(tool: Tool, args: unknown, call: import("../../types/pagehand.js").Call,
 *   masked: boolean) => Promise<Outcome>}
 */
async function run(tool, args, call, masked) {
  /** @type {(reason: "raised" | "unserializable", error: unknown) => Outcome} */
  function thrown(reason, error) {
    const detail = masked ? rules.errors.masked : describe(error);
    const inDoubt = reason === "unserializable" || mayHaveWritten();
    const outcome = inDoubt ? unfinished(reason, tool, detail) : failure(reason, tool.name, detail);
    return { ...outcome, traceback: traceOf(error) };
  }
  let value;
  try {
    value = await tool.handler.call(tool.definition, args, call);
  } catch (error) {
    console.error('Pagehand: tool "%s" raised', tool.name, error);
    return thrown("raised", error);
  }
  try {
    value = JSON.parse(serialize(value));
  } catch (error) {
    console.error('Pagehand: tool "%s" returned a value that is not JSON', tool.name, error);
    return thrown("unserializable", error);
  }
  return { state: (value?.error ?? false) === false ? "succeeded" : "failed", value };
}

/**
 * Returns a message for a thrown value, which need not be an Error.
 * @param {any} error
 */
function describe(error) {
  return error?.message || error?.name || (typeof error === "object" ? "an error" : String(error));
}

/**
 * Returns a stack trace that includes the error's message. Only Chromium adds the message itself.
 * @param {any} error
 */
function traceOf(error) {
  const stack = typeof error?.stack === "string" ? error.stack : "";
  return stack.includes(describe(error)) ? stack : `${describe(error)}\n${stack}`;
}
