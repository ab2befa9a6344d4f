/**
 * A worker between the page and the runner. The model's code can make the runner send anything, at
 * any rate, but cannot reach into this worker. The gate passes on only messages that are well
 * formed and within the limits. A flood of messages blocks the gate's thread, and not the page's.
 */

import { maxDisplayChars, maxDisplays } from "../../../../../sdk/pagehand/_contract/rules.json";
import { ARGUMENT_CHARS, MESSAGES, TEXT_CHARS } from "../limits.js";
import { inert } from "./displays.js";
import { workerOf } from "./worker.js";

/** @type {(value: unknown, chars: number) => string} */
function text(value, chars) {
  if (typeof value !== "string" || value.length > chars)
    throw new Error("it sent a message that is malformed or too large");
  return value;
}

onmessage = ({ data: source, ports: [page] }) => {
  const runner = workerOf(source, "runner.js");
  /** @type {string | undefined} The type of the job that is under way. */
  let job;
  let [messages, displays, displayChars] = [0, 0, 0];

  /** @param {string} why */
  function end(why) {
    runner.terminate();
    runner.onmessage = runner.onerror = null;
    page.postMessage({ type: "ended", why });
  }

  /**
   * Returns the message to pass to the page, if any. Throws if the runner has broken a rule.
   * @type {(message: any) => import("../sandbox.js").News | undefined}
   */
  function admit({ type, output, error, json, id, name }) {
    if (++messages > MESSAGES) throw new Error(`it sent over ${MESSAGES} messages`);
    if (type === "crashed") throw new Error("Python crashed or exited");
    if (type === "done" && job) {
      job = undefined;
      // Python counts an emoji as one character, and JavaScript as two.
      return { type, output: text(output, TEXT_CHARS * 2), error: text(error, TEXT_CHARS * 2) };
    }
    if (job !== "run") return;
    if (type === "call")
      return {
        type,
        id: text(id, 20),
        name: text(name, 200),
        json: text(json, ARGUMENT_CHARS * 2),
      };
    displayChars += text(json, maxDisplayChars * 2).length;
    if (++displays > maxDisplays || displayChars > maxDisplayChars * 2)
      throw new Error("it showed too much");
    return { type: "show", json: inert(json) };
  }

  page.onmessage = ({ data }) => {
    if (data.type !== "answer") [job, messages, displays, displayChars] = [data.type, 0, 0, 0];
    runner.postMessage(data);
  };
  runner.onmessage = ({ data }) => {
    try {
      const news = admit(data);
      if (news) page.postMessage(news);
    } catch (error) {
      end(/** @type {Error} */ (error).message.slice(0, 200));
    }
  };
  runner.onerror = (event) => {
    event.preventDefault();
    end("Python crashed or exited");
  };
};
postMessage("started");
