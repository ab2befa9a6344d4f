/** Calls that do not pass the server. Its checks and its approval are therefore made here. */

import { createQueue } from "../../page/host/queue.js";
import { failure, inexact, toResult } from "../../page/host/result.js";
import { needsApproval } from "../../protocol/approval.js";
import { newId } from "../../protocol/id.js";
import { ask } from "./prompt.js";
import { problemsWith } from "../../page/javascript/validate.js";

/**
 * @typedef {import("../../page/host/host.js").Asked} Asked
 * @typedef {import("../../page/host/result.js").Ending} Ending
 * @typedef {import("../../protocol/types.js").Declaration} Declaration
 * @typedef {import("../../page/main.js").Page & {direct?: DirectCalls}} Page
 */

/** @param {Page} page The add-ons of a page share one. */
export const directCalls = (page) => (page.direct ??= new DirectCalls(page));

export class DirectCalls {
  /** A prompt holds up the later direct calls, but not the chat's. */
  #turns = createQueue();
  /** @type {Set<string>} Tools whose last write may or may not have happened. */
  #doubtful = new Set();
  #page;

  /** @param {Page} page */
  constructor(page) {
    this.#page = page;
    page.host.observers.add(({ name }, { state }) => {
      if (state === "unknown") this.#doubtful.add(name);
      if (state === "succeeded") this.#doubtful.delete(name);
    });
  }

  /** @param {(tools: Declaration[]) => unknown} callback Gets them now, and after every change. */
  watchTools(callback) {
    const { core, host, python } = this.#page;
    const queue = createQueue();
    let due = false;
    const refresh = () => {
      if (due) return;
      due = true;
      queue(async () => {
        due = false;
        await callback(await host.tools());
      }).catch(reportError);
    };
    const changed = () => {
      refresh();
      // Whether a built-in is active is known only once the page's scripts have run.
      python.whenReady().then(refresh);
    };
    core.registry.watchers.add(changed);
    changed();
  }

  /**
   * @param {Omit<Asked, "id" | "session">} asked
   * @returns {Promise<Ending>}
   */
  async call(asked) {
    const { host } = this.#page;
    const { name, signal } = asked;
    const { session } = this.#page.core;
    const tool = await host.find(name);
    /** @type {Asked} What was checked and allowed must be what runs. */
    const call = {
      ...asked,
      session,
      id: `page_${newId()}`,
      expects: (now) => JSON.stringify(now) === JSON.stringify(tool),
    };
    if (!tool) return host.tell(call, toResult(failure("notFound", name)));
    const asks = needsApproval(tool.options);
    const take = async () => {
      const refusal = await this.#check(tool, call);
      if (refusal) return host.tell(call, refusal);
      const repeat = this.#doubtful.has(name);
      const gone = AbortSignal.any([session.signal, signal ?? session.signal]);
      if ((asks || repeat) && !gone.aborted) {
        const previewed = tool.options.preview ? await host.preview(call) : undefined;
        if (previewed?.refusal) return host.tell(call, previewed.refusal);
        host.tell(call, { state: "awaiting_approval" });
        const allowed = await ask(this.#page, { tool, call, repeat, previewed }, gone);
        if (!allowed && !gone.aborted) {
          return host.tell(
            call,
            toResult(failure("notRun", name, "the visitor declined it", "declined")),
          );
        }
      }
      return host.call(call);
    };
    host.tell(call, { state: "waiting" });
    return tool.options.readOnly && !asks ? take() : this.#turns(take);
  }

  /** @type {(tool: Declaration, call: Asked) => Promise<Ending | undefined>} */
  async #check({ language, name, parameters }, call) {
    // A browser's agent hands over JavaScript's numbers, so a long one has been rounded already.
    const rounded =
      (language === "javascript" || call.caller === "webmcp") && inexact(name, call.arguments);
    if (rounded) return toResult(rounded);
    if (language !== "python") {
      const problems = problemsWith(parameters, call.arguments);
      return problems ? toResult(failure("invalid", name, problems)) : undefined;
    }
    // Python checks again as it runs, but the visitor should not be asked about a doomed call.
    const ending = await this.#page.host.providers.python.run(
      { ...call, signal: undefined },
      { checkOnly: true },
      () => {},
    );
    return ending.state === "succeeded" ? undefined : ending;
  }
}
