/**
 * Provides the tool `run_python`. Runs of code go one at a time, since they share their variables.
 */

import * as rules from "../../../../sdk/pagehand/_contract/rules.json";
import { createQueue, timer } from "../../page/host/queue.js";
import { failure, toResult } from "../../page/host/result.js";
import { fetchWheels, wheelsFor } from "../../page/python/wheels.js";
import { callerFor, isCallable } from "./calls.js";
import { declaration, GONE, NAME } from "./declaration.js";
import { SETUP } from "./limits.js";
import { fetchRuntime } from "./runtime.js";
import { Sandbox, unless } from "./sandbox.js";

/**
 * @typedef {import("../../page/host/host.js").Running} Running
 * @typedef {import("../../page/host/result.js").Outcome} Outcome
 */

// `prepare` waits this long for Python to start. Any further wait counts against the call.
const START_MS = 120_000;
const PART_BYTES = 2 ** 20;

/** The host's provider of `run_python`. It starts a new sandbox whenever the last has ended. */
export class SandboxProvider {
  /** @type {{sandbox: Sandbox, started: Promise<void>, used?: boolean} | undefined} */
  #current;
  #turns = createQueue();
  /** Aborted when the conversation ends, so that its waiting runs never start. */
  #conversation = new AbortController();
  #page;
  #analysis;
  #manifest;

  /**
   * @param {import("../../page/main.js").Page} page
   * @param {import("../../page/analysis.js").Analysis} analysis
   * @param {import("../../page/python/wheels.js").Manifest} manifest
   */
  constructor(page, analysis, manifest) {
    this.#page = page;
    this.#analysis = analysis;
    this.#manifest = manifest;
  }

  /**
   * The attached files, and whether the variables have been lost. They are kept out of the tool's
   * description, because any change to that makes a provider read the whole request again.
   */
  get state() {
    const { files } = this.#analysis;
    if (!files.length && !this.#gone) return undefined;
    return {
      files: files.map(({ name, type, size }) => ({ path: `/files/${name}`, type, size })),
      ...(this.#gone && { note: GONE }),
    };
  }

  async list() {
    const tool = await this.find(NAME);
    return tool ? [tool] : [];
  }

  /** @param {string} name */
  async find(name) {
    if (name !== NAME || !this.#analysis.offered) return;
    const { providers, settings } = this.#page.host;
    const { python, javascript } = providers;
    const tools = [...(await python.list()), ...(await javascript.list())].filter(isCallable);
    const own = Object.values(this.#manifest).filter(({ file }) => file);
    const modules = own.flatMap(({ imports }) => imports).filter((name) => !name.startsWith("_"));
    const [shapes, seconds] = [(await python.shapes?.()) ?? {}, settings.timeout ?? rules.timeout];
    return declaration({
      tools,
      shapes,
      seconds,
      modules,
      hasApi: !!providers.api,
    });
  }

  /**
   * Starts Python before the call's deadline begins, so that a slow download does not count against
   * it. If the start fails, `run` tries again and reports the error.
   */
  async prepare() {
    await unless(AbortSignal.timeout(START_MS), this.#start().started).catch(() => {});
  }

  /** @type {import("../../page/host/host.js").Provider["run"]} */
  async run(call, { timeout = rules.timeout, maxResultChars }) {
    const since = performance.now();
    const late = new AbortController();
    const signals = [late.signal, this.#conversation.signal, call.signal, call.session.signal];
    const signal = AbortSignal.any(signals.filter((one) => one !== undefined));
    /** @type {(seconds: number, why: string) => () => void} */
    const allow = (seconds, why) => timer(() => late.abort(new Error(why)), seconds * 1000);
    let stopTimer = allow(SETUP, `it could not start within ${SETUP} s`);
    const onStart = () => {
      stopTimer();
      stopTimer = allow(timeout, `it timed out after ${timeout} s`);
    };
    /** @type {Outcome} */
    let outcome;
    try {
      outcome = await this.#turns(() => this.#take(call, signal, onStart));
    } catch (error) {
      call.signal?.throwIfAborted();
      const text =
        `The code did not finish: ${/** @type {Error} */ (error).message}. ` +
        `${this.#gone ? GONE : ""}`;
      outcome = {
        state: "failed",
        reason: late.signal.aborted ? "timedOut" : "raised",
        value: { error: text.trim() },
      };
    } finally {
      stopTimer();
    }
    return { ...toResult(outcome, maxResultChars), durationMs: performance.now() - since };
  }

  /** Discards the sandbox and any waiting runs, so that nothing reaches the next conversation. */
  forget() {
    this.#conversation.abort(new Error("the conversation ended"));
    this.#conversation = new AbortController();
    this.end();
    this.#current = undefined;
  }

  /** Shuts the sandbox down. The next run starts a new one. */
  end() {
    this.#current?.sandbox.end("it was shut down");
  }

  /** Whether the conversation has run code whose variables have since been lost. */
  get #gone() {
    return this.#current?.used ? this.#current.sandbox.ended.aborted : this.#analysis.analysed;
  }

  #start() {
    if (this.#current && !this.#current.sandbox.ended.aborted) return this.#current;
    const { base, state } = this.#page.core;
    const sandbox = new Sandbox();
    const booted = Promise.all([fetchRuntime(base), sandbox.open(base, state.key ?? "")]).then(
      ([runtime]) => sandbox.prepare({ type: "boot", ...runtime }, Object.values(runtime.files)),
    );
    booted.catch((error) => {
      if (!sandbox.ended.aborted) console.error("Pagehand: the sandbox could not start.", error);
      sandbox.end("Python could not be started");
    });
    return (this.#current = { sandbox, started: unless(sandbox.ended, booted), used: false });
  }

  /**
   * Runs one call's code, once its turn in the queue has come.
   * @type {(call: Running, signal: AbortSignal, onStart: () => void) => Promise<Outcome>}
   */
  async #take({ arguments: args, caller, session, show }, signal, onStart) {
    const { code } = /** @type {{code?: unknown}} */ (args ?? {});
    if (caller !== "chat" && caller !== "hand") return failure("notFound", NAME);
    if (typeof code !== "string") return failure("invalid", NAME, "code must be a string");
    signal.throwIfAborted();
    const note = this.#gone ? { note: GONE } : {};
    const current = this.#start();
    const { sandbox } = current;
    await unless(signal, current.started);

    const over = new AbortController();
    // Busy code cannot receive a message, so the only way to stop it is to end its worker.
    signal.addEventListener("abort", () => sandbox.end(signal.reason.message), {
      signal: over.signal,
    });
    try {
      await unless(sandbox.ended, this.#supply(sandbox, code));
      const callTool = callerFor(this.#page.host, { session, signal: over.signal });
      current.used = true;
      onStart();
      const { output, error } = await sandbox.run(code, async (request) => {
        if (request.type === "show") show?.(request.json);
        else sandbox.answer(request.id, await callTool(request.name, request.json));
      });
      if (!error) return { state: "succeeded", value: { ...note, output } };
      return {
        state: "failed",
        reason: "raised",
        value: { ...note, error, ...(output && { output }) },
      };
    } finally {
      over.abort();
    }
  }

  /**
   * Gives the sandbox the packages that the code mentions, and the attached files that it lacks.
   * @param {Sandbox} sandbox
   * @param {string} code
   */
  async #supply(sandbox, code) {
    const [manifest, words] = [this.#manifest, new Set(code.match(/\w+/g))];
    const names = Object.keys(manifest).filter((name) =>
      manifest[name].imports.some((module) => words.has(module)),
    );
    // The sandbox cannot fetch a package when it finds that it needs one, so it also gets those
    // that these may use.
    const wheels = wheelsFor(manifest, names, { except: sandbox.has, optional: true });
    const files = await fetchWheels(this.#page.core.base, wheels);
    if (files.length)
      await sandbox.prepare(
        { type: "install", manifest, names, files },
        files.map(({ data }) => data.buffer),
      );
    for (const { name } of files) sandbox.has.add(name);

    for (const { id, name, size } of this.#analysis.files.filter(
      ({ id }) => !sandbox.has.has(id),
    )) {
      for (let start = 0; !start || start < size; start += PART_BYTES) {
        const data = await this.#analysis.read(id, start, start + PART_BYTES);
        await sandbox.prepare({ type: "file", name, data, first: !start });
      }
      sandbox.has.add(id);
    }
  }
}
