/**
 * The one way to a handler. Python and JavaScript are its providers; the chat, the inspector and
 * WebMCP are its callers; the sandbox is both. It keeps all writes in one order, and answers only
 * whoever asked.
 */

import { errors, timeout } from "../../../../sdk/pagehand/_contract/rules.json";
import { aborting, leaving, staying } from "./leaving.js";
import { previewOf } from "./preview.js";
import { createQueue } from "./queue.js";
import { watched } from "./requests.js";
import { failure, toResult, unfinished } from "./result.js";
import { collectDisplays } from "./shown.js";

/**
 * @typedef {import("../../protocol/types.js").Declaration} Declaration
 * @typedef {import("../../protocol/types.js").Previewed} Previewed
 * @typedef {import("./result.js").Ending} Ending
 * @typedef {object} Asked A call, as its caller gives it to the host.
 * @property {string} id
 * @property {string} name
 * @property {unknown} arguments
 * @property {"chat" | "hand" | "webmcp" | "sandbox"} caller
 * @property {Settings} [settings] In place of the site's.
 * @property {AbortSignal} [signal]
 * @property {(text: string) => void} [onProgress]
 * @property {import("./shown.js").OnDisplay} [onDisplay] Without it, what the handler shows is
 *   dropped.
 * @property {import("../../protocol/types.js").Files} [files] For the tool's file parameters.
 * @property {string} [target] The form that the call is meant for.
 * @property {(tool?: Declaration) => boolean} [expects] Whether what was checked and approved still
 *   holds.
 * @property {import("../../loader/session.js").Session} session Of the visitor who asked. Once it
 *   has ended, the call does not start, and nobody hears any more of it.
 * @property {(ending: Ending, readOnly?: boolean) => void} [keep] Gets a result at once, and in the
 *   same task as the handler's end, for a caller that must not lose it to a page load.
 * @typedef {{timeout?: number, maxResultChars?: number, maxYieldedChars?: number, debug?: boolean,
 *   checkOnly?: boolean, operation?: object}} Settings `operation` is for Python, which runs the
 *   operations of the site's API for their provider.
 * @typedef {Asked & {show?: (json: string) => void}} Running A call, as a provider gets it.
 * @typedef {object} Provider
 * @property {() => Promise<Declaration[]>} list
 * @property {(name: string) => Promise<Declaration | undefined>} find
 * @property {() => Promise<Record<string, string>>} [shapes] By tool: a sketch of its result.
 * @property {(query: string) => Promise<string[]>} [search] Names tools that `list` leaves out.
 * @property {() => void} [forget] The conversation has gone.
 * @property {(tool: Declaration, onProgress?: Asked["onProgress"]) => Promise<void>} [prepare]
 *   Never rejects.
 * @property {(call: Running, settings: Settings, onLate: (ending: Ending) => void) =>
 *   Promise<Ending>} run Rejects only if it is cancelled. A handler that succeeds all the same is
 *   told to `onLate`.
 * @property {(call: Asked, settings: Settings) => Promise<Previewed>} [preview] Makes the preview
 *   for a tool that has the option `preview`. It may reject, and the host keeps its deadline.
 * @property {(call: Asked) => Promise<import("../../protocol/types.js").Problem[]>} [check] Says
 *   which fields the tool would refuse, and runs no handler. It may reject.
 */

// Python that has crashed never answers, and must not hold up the other writes for good.
const GRACE_MS = 10000;

export class Host {
  /** @type {Settings} The site's limits, once the frame has said. */
  settings = {};
  /** @type {Set<(call: Asked, news: Partial<Ending>) => void>} */
  observers = new Set();
  #writes = createQueue();
  /** @type {Set<Asked>} The calls that are under way. */
  #open = new Set();
  #registry;

  /**
   * @param {import("../../loader/core.js").Core} core
   * @param {{python: Provider, javascript: Provider, sandbox?: Provider, forms?: Provider,
   *   api?: Provider}} providers
   */
  constructor({ registry }, providers) {
    this.#registry = registry;
    this.providers = providers;
  }

  async tools() {
    return (
      await Promise.all(Object.values(this.providers).map((provider) => provider.list()))
    ).flat();
  }

  /** @param {string} name One that nobody has registered may be a built-in, or an operation. */
  async find(name) {
    const built = (await this.providers.sandbox?.find(name)) ?? (await this.findForm(name));
    const language = typeof this.#registry.tools.get(name) === "object" ? "javascript" : "python";
    return built ?? (await this.providers[language].find(name)) ?? this.providers.api?.find(name);
  }

  /** @param {string} name */
  async findForm(name) {
    return this.#registry.tools.has(name) ? undefined : this.providers.forms?.find(name);
  }

  /**
   * Fetches what a tool needs.
   * @type {(name: string, onProgress?: Asked["onProgress"]) => Promise<void>}
   */
  async prepare(name, onProgress) {
    const tool = await this.find(name);
    if (tool) await this.providers[tool.language]?.prepare?.(tool, onProgress);
  }

  /**
   * Gets what a card should ask and show for this call. The handler does not run.
   * @param {Asked} call
   */
  preview(call) {
    return previewOf(this, call);
  }

  /**
   * @param {Asked} call
   * @returns {Promise<Ending>}
   */
  async call(call) {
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
    for (const call of this.#open) if (call.id === id) call.keep?.({ state: "succeeded", result });
  }

  /**
   * The visitor has left the conversation, and nothing that a provider holds may reach the next.
   */
  forget() {
    for (const provider of Object.values(this.providers)) provider.forget?.();
  }

  /**
   * @template {Partial<Ending>} News
   * @param {Asked} call
   * @param {News} news
   */
  tell(call, news) {
    if (!call.session.signal.aborted) for (const observer of this.observers) observer(call, news);
    return news;
  }

  /** @type {(call: Asked, tool: Declaration | undefined) => Promise<Ending>} */
  async #run(call, tool) {
    const { name, session, signal, expects, keep } = call;
    /** @param {string} why */
    const cancelled = (why) => toResult(failure("notRun", name, why, "cancelled"));
    if (signal?.aborted || session.signal.aborted) return cancelled("it was cancelled");
    // A handler acts with whatever login the browser has at that moment.
    if (!session.knowsUser) return cancelled("the user has changed, and the page must be reloaded");
    if (expects && !expects(tool)) return cancelled("it changed or was removed meanwhile");
    if (!tool) return toResult(failure("notFound", name));
    const { readOnly } = tool.options;
    this.tell(call, { state: "running" });
    /** @param {Ending} late */
    const onLate = (late) => readOnly || keep?.(late);
    const isWanted = () => this.#open.has(call) && !session.signal.aborted;
    const shown = collectDisplays(call.onDisplay, isWanted);
    let ending;
    try {
      const provider = /** @type {Provider} */ (this.providers[tool.language]);
      const settings = { ...this.settings, ...call.settings };
      const run = () => provider.run({ ...call, show: shown.add }, settings, onLate);
      // If a write's handler raises, its provider asks the watch whether it may have happened.
      ending = await (readOnly ? run() : watched(run));
    } catch (error) {
      if (!signal?.aborted) throw error;
      const outcome = unfinished("interrupted", tool, "it was cancelled");
      return toResult(readOnly ? { ...outcome, state: "cancelled" } : outcome);
    }
    // No task has passed since the handler ended, whose last act may have been to leave the page.
    if (ending.reason === "raised" && leaving()) {
      ending = toResult(unfinished("interrupted", tool, "the visitor left the page"));
    }
    ending = { ...ending, displays: shown.end() };
    if (ending.state === "failed" && (!readOnly || ending.reason === "interrupted")) {
      // A handler may catch the error of an aborted request, and return it as its own.
      keep?.(aborting() ? LOST : ending, readOnly);
      // If the page does go, the next one reports, or reads again.
      await staying();
    }
    keep?.(ending, readOnly);
    return ending;
  }
}

const error = errors.unknown.replace("{detail}", "The tool failed as the visitor left the page.");
const LOST = toResult({
  state: "unknown",
  reason: "interrupted",
  value: { error, outcome: "unknown" },
});
