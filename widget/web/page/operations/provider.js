/**
 * The entry point of operations.js: runs the operations of the site's API.
 *
 * The server gives out each listed operation, by way of the frame, and the SDK makes its request.
 * A name that the server does not give out is no tool, whoever asks for it.
 */

import { failure, toResult } from "../host/result.js";

/**
 * @typedef {import("../../protocol/types.js").Declaration} Declaration
 * @typedef {import("../host/host.js").Provider} Provider
 * @typedef {Omit<Declaration, "language"> & {plan: object, strings: object}} Operation
 *   `_operations/plan.py` describes the plan. The strings are the chat's, for the card.
 */

const NO_PYTHON = "Python could not load in this page";

/** The host's provider of operations, for as long as one frame lives. */
export class OperationsProvider {
  /** @type {Map<string, Operation>} Those that have been fetched, by name. */
  #operations = new Map();
  #page;
  #frame;

  /**
   * @param {import("../tools.js").Page} page
   * @param {import("../../protocol/rpc.js").Peer} frame
   */
  constructor(page, frame) {
    this.#page = page;
    this.#frame = frame;
  }

  /** @type {Provider["find"]} Rejects if the server cannot be reached. */
  async find(name) {
    if (!this.#operations.has(name)) {
      const { operation, strings } = await this.#ask("operation", { name });
      if (!operation) return;
      this.#operations.set(name, { ...operation, strings });
    }
    const { description, parameters, options } = /** @type {Operation} */ (
      this.#operations.get(name)
    );
    return { name, description, parameters, options, language: "api" };
  }

  /** @type {(query: string) => Promise<string[]>} */
  async search(query) {
    return (await this.#ask("operations", { query })).names;
  }

  /** @type {NonNullable<Provider["preview"]>} */
  async preview(call, settings) {
    const { core, host } = this.#page;
    const operation = this.#operations.get(call.name);
    const made = core.python && host.providers.python.preview?.(call, { ...settings, operation });
    return made ?? { fault: NO_PYTHON };
  }

  /** @type {Provider["run"]} */
  async run(call, settings, onLate) {
    const { core, host } = this.#page;
    const operation = this.#operations.get(call.name);
    // A browser's agent may still hold a page's tool of this name that has since been removed.
    if (!operation || call.caller === "webmcp") return toResult(failure("notFound", call.name));
    if (!core.python) return toResult(failure("notRun", call.name, NO_PYTHON));
    return host.providers.python.run(call, { ...settings, operation }, onLate);
  }

  /** @type {(route: "operation" | "operations", query: object) => Promise<any>} */
  #ask(route, query) {
    return this.#frame.request("frame/api", { route, query });
  }
}
