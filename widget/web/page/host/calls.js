/** What a running call needs from the page, in either language. */

import { errors } from "../../../../sdk/pagehand/_contract/rules.json";
import { serialize } from "../javascript/serialize.js";

const TICK_MS = 50;
const KEPT_READS = 16;
// A navigation can come to nothing: a download, a "stay on this page".
const LEAVING_MS = 10000;

/** @param {import("../../loader/core.js").Core["saved"]} saved */
export function createCalls(saved) {
  let leftAt = -Infinity;
  // An error in the very task that leaves the page is the handler's own, not an aborted request's.
  let aborting = false;
  const leaving = () => performance.now() - leftAt < LEAVING_MS;
  addEventListener("beforeunload", () => {
    aborting = leaving();
    leftAt = performance.now();
    setTimeout(() => (aborting = true));
  });
  /** @type {Map<string, import("../../loader/saved.js").Outcome>} */
  const reads = new Map();
  addEventListener("pagehide", () => {
    if (reads.size) saved.write({ kept: { ...saved.read().kept, ...Object.fromEntries(reads) } });
    reads.clear();
    aborting = true;
    leftAt = performance.now();
  });
  addEventListener("pageshow", ({ persisted }) => persisted && (leftAt = -Infinity));

  return {
    serialize,

    /** Browsers abort requests as a page unloads; such an error says nothing of their fate. */
    leaving,

    /** A page on its way out starts nothing: the next page will. */
    async staying() {
      while (leaving()) await new Promise((wake) => setTimeout(wake, TICK_MS));
    },

    /**
     * Stores a write's result synchronously, for the next page to deliver if this one cannot.
     * @param {string} id
     * @param {string} state
     * @param {string} result
     */
    keep(id, state, result) {
      // A handler may catch the error of an aborted request, and return it as its own.
      if (state === "failed" && aborting && leaving()) {
        const error = errors.unknown.replace("{detail}", "The tool failed as the visitor left the page.");
        [state, result] = ["unknown", JSON.stringify({ error, outcome: "unknown" })];
      }
      saved.write({ kept: { ...saved.read().kept, [id]: { state, result } } });
    },

    /**
     * A read could run again, but one that ends by leaving the page would then do so for ever.
     * @param {string} id
     * @param {string} result
     */
    keepRead(id, result) {
      reads.set(id, { state: "succeeded", result });
      if (reads.size > KEPT_READS) reads.delete([...reads.keys()][0]);
    },

    /** @param {string} id */
    forget(id) {
      if (reads.delete(id)) return;
      const kept = { ...saved.read().kept };
      if (id in kept && delete kept[id]) saved.write({ kept });
    },

    /**
     * Gives Python a port's messages on a stack that can be suspended, so that a handler can start
     * at once and still use `time.sleep` or `run_sync`.
     * @param {MessagePort} port
     * @param {import("pyodide/ffi").PyCallable} receive
     * @param {{scheduleCallback: (resume: () => void) => void}} api Pyodide's own.
     */
    listen(port, receive, api) {
      port.onmessage = ({ data }) => {
        if (!("Suspending" in WebAssembly)) return receive(data);
        // `callPromising` posts a message to wait for an empty stack, but a microtask has one too.
        const { scheduleCallback } = api;
        api.scheduleCallback = (resume) => resume();
        receive.callPromising(data);
        api.scheduleCallback = scheduleCallback;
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
}
