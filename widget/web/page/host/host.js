/**
 * The one way to a handler. Python and JavaScript are its providers; the chat, the inspector and
 * WebMCP are its callers; the sandbox is both. It keeps all writes in one order, and answers only whoever asked.
 */

import { errors, timeout } from "../../../../sdk/pagehand/_contract/rules.json";
import { aborting, leaving, staying } from "./leaving.js";
import { createQueue } from "./queue.js";
import { failure, toResult, unfinished } from "./result.js";
import { collectDisplays } from "./shown.js";
import { Undelivered } from "./undelivered.js";

/**
 * @typedef {import("../../protocol/types.js").Declaration} Declaration
 * @typedef {import("./result.js").Ending} Ending
 * @typedef {object} Asked A call, as its caller gives it to the host.
 * @property {string} id
 * @property {string} name
 * @property {unknown} arguments
 * @property {"chat" | "hand" | "webmcp" | "sandbox"} caller
 * @property {Settings} [settings] In place of the site's.
 * @property {AbortSignal} [signal]
 * @property {(text: string) => void} [onProgress]
 * @property {import("./shown.js").OnDisplay} [onDisplay] Without it, what the handler shows is dropped.
 * @property {import("../../protocol/types.js").Files} [files] For the tool's file parameters.
 * @property {(tool?: Declaration) => boolean} [expects] Whether what was checked and approved still holds.
 * @property {AbortSignal} [era] The host's mark: aborted once the user who made the call has gone.
 * @typedef {{timeout?: number, maxResultChars?: number, maxYieldedChars?: number, debug?: boolean, checkOnly?: boolean}} Settings
 * @typedef {Asked & {show?: (json: string) => void}} Running A call, as a provider gets it.
 * @typedef {object} Provider
 * @property {() => Promise<Declaration[]>} list
 * @property {(name: string) => Promise<Declaration | undefined>} find
 * @property {() => Promise<Record<string, string>>} [shapes] By tool: a sketch of its result.
 * @property {() => void} [forget] The conversation has gone.
 * @property {(tool: Declaration, onProgress?: Asked["onProgress"]) => Promise<void>} [prepare] Never rejects.
 * @property {(call: Running, settings: Settings, onLate: (ending: Ending) => void) => Promise<Ending>} run
 *   Rejects only if it is cancelled. A handler that succeeds all the same is told to `onLate`.
 */

// Python that has crashed never answers, and must not hold up the other writes for good.
const GRACE_MS = 10000;

export class Host {
  /** @type {Settings} The site's limits, once the frame has said. */
  settings = {};
  /** @type {Set<(call: Asked, news: Partial<Ending>) => void>} */
  observers = new Set();
  era = new AbortController();
  #writes = createQueue();
  /** @type {Set<Asked>} Calls under way whose callers are still there. */
  #open = new Set();
  /** Counts the conversations that have gone. */
  #forgotten = 0;
  #registry;
  #user;

  /**
   * @param {import("../../loader/core.js").Core} core
   * @param {{python: Provider, javascript: Provider, sandbox?: Provider}} providers
   */
  constructor({ registry, saved, user }, providers) {
    this.#user = user;
    this.#registry = registry;
    this.providers = providers;
    this.undelivered = new Undelivered(saved);
  }

  async tools() {
    return (
      await Promise.all(Object.values(this.providers).map((provider) => provider.list()))
    ).flat();
  }

  /** @param {string} name One that nobody has registered may be a built-in. */
  async find(name) {
    const built = await this.providers.sandbox?.find(name);
    return (
      built ??
      this.providers[
        typeof this.#registry.tools.get(name) === "object" ? "javascript" : "python"
      ].find(name)
    );
  }

  /** @type {(name: string, onProgress?: Asked["onProgress"]) => Promise<void>} Fetches what a tool needs. */
  async prepare(name, onProgress) {
    const tool = await this.find(name);
    if (tool) await this.providers[tool.language]?.prepare?.(tool, onProgress);
  }

  /**
   * @param {Asked} call
   * @returns {Promise<Ending>}
   */
  async call(call) {
    call.era ??= this.era.signal;
    this.#open.add(call);
    // The chat has done this before its claim, from which the server counts the call's time.
    if (call.caller !== "chat") await this.prepare(call.name, call.onProgress);
    const tool = await this.find(call.name);
    /** @type {Promise<Ending>} */
    let running;
    if (!tool || tool.options.readOnly) running = this.#run(call, tool);
    else {
      this.tell(call, { state: "waiting" });
      const seconds = tool.options.timeout ?? this.settings.timeout ?? timeout;
      const write = async () => this.#run(call, await staying().then(() => this.find(call.name)));
      running = this.#writes(write, seconds * 1000 + GRACE_MS);
    }
    return this.tell(call, await running.finally(() => this.#open.delete(call)));
  }

  /**
   * For a handler that may never return, since a router can load a new page.
   * @param {string} id
   * @param {string} result
   */
  presume(id, result) {
    for (const call of this.#open)
      if (call.id === id) this.#keep(call, { state: "succeeded", result });
  }

  /** The conversation has gone. Its calls that wait do not start, and none leaves a result behind. */
  forget() {
    for (const call of this.#open) if (call.caller === "chat") this.#open.delete(call);
    this.#forgotten++;
    this.undelivered.clear();
    this.providers.sandbox?.forget?.();
  }

  /** The user has gone. Nobody hears any more of their calls, whoever made them. */
  newEra() {
    const { era } = this;
    this.era = new AbortController();
    this.forget();
    era.abort();
  }

  /**
   * @template {Partial<Ending>} News
   * @param {Asked} call
   * @param {News} news
   */
  tell(call, news) {
    call.era ??= this.era.signal;
    if (!call.era.aborted) for (const observer of this.observers) observer(call, news);
    return news;
  }

  /** @type {(call: Asked, tool: Declaration | undefined) => Promise<Ending>} */
  async #run(call, tool) {
    const { name, signal, expects } = call;
    /** @param {string} why */
    const cancelled = (why) => toResult(failure("notRun", name, why, "cancelled"));
    // A handler acts with whatever login the browser has at that moment.
    this.#user.sync();
    if (signal?.aborted || call.era?.aborted || !this.#open.has(call))
      return cancelled("it was cancelled");
    if (expects && !expects(tool)) return cancelled("it changed or was removed meanwhile");
    if (!tool) return toResult(failure("notFound", name));
    const { readOnly } = tool.options;
    this.tell(call, { state: "running" });
    const forgotten = this.#forgotten;
    /** @param {Ending} late */
    const onLate = (late) => {
      this.#user.sync();
      if (call.caller === "chat" && !readOnly && forgotten === this.#forgotten)
        this.undelivered.add(call.id, forServer(late));
    };
    const shown = collectDisplays(call.onDisplay, () => {
      this.#user.sync();
      return this.#open.has(call) && !call.era?.aborted;
    });
    let ending;
    try {
      const provider = /** @type {Provider} */ (this.providers[tool.language]);
      ending = await provider.run(
        { ...call, show: shown.add },
        { ...this.settings, ...call.settings },
        onLate,
      );
    } catch (error) {
      if (!signal?.aborted) throw error;
      const outcome = unfinished("interrupted", tool, "it was cancelled");
      return toResult(readOnly ? { ...outcome, state: "cancelled" } : outcome);
    }
    this.#user.sync();
    // No task has passed since the handler ended, whose last act may have been to leave the page.
    if (ending.reason === "raised" && leaving()) {
      ending = toResult(unfinished("interrupted", tool, "the visitor left the page"));
    }
    ending = { ...ending, displays: shown.end() };
    if (ending.state === "failed" && (!readOnly || ending.reason === "interrupted")) {
      // A handler may catch the error of an aborted request, and return it as its own.
      this.#keep(call, aborting() ? LOST : ending, readOnly);
      // If the page does go, the next one reports, or reads again.
      await staying();
    }
    this.#keep(call, ending, readOnly);
    return ending;
  }

  /** @type {(call: Asked, ending: Ending, readOnly?: boolean) => void} */
  #keep(call, ending, readOnly) {
    if (call.caller === "chat" && this.#open.has(call))
      this.undelivered.add(call.id, forServer(ending), readOnly);
  }
}

const error = errors.unknown.replace("{detail}", "The tool failed as the visitor left the page.");
const LOST = toResult({
  state: "unknown",
  reason: "interrupted",
  value: { error, outcome: "unknown" },
});

/** @param {Ending} ending A traceback never leaves the page. */
export const forServer = ({ state, result, reason, notice, durationMs, displays }) => ({
  state,
  result,
  reason,
  notice,
  durationMs,
  displays,
});
