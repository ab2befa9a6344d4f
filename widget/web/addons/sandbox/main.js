/**
 * The entry point of sandbox/main.js: the built-in tool `run_python`. It is fetched only if a page
 * switches analysis on.
 */

import { fetchManifest } from "../../page/python/wheels.js";
import { SandboxProvider } from "./provider.js";
import { Sandbox, unless } from "./sandbox.js";

const CHECK_MS = 15000;
const TICK_MS = 250;

/**
 * Resolves to the sandbox's provider, after testing an empty sandbox. Rejects if the browser does
 * not isolate that sandbox. Python itself starts on first use.
 * @param {import("../../page/main.js").Page} page
 * @param {import("../../page/analysis.js").Analysis} analysis
 */
export async function start(page, analysis) {
  const { base, state } = page.core;
  const trial = new Sandbox();
  let left = CHECK_MS;
  // Count the time in ticks, so that a page frozen by Python's start does not count against the
  // sandbox.
  const patience = setInterval(
    () => (left -= TICK_MS) > 0 || trial.end("sandbox.html did not answer"),
    TICK_MS,
  );
  try {
    const [manifest] = await unless(
      trial.ended,
      Promise.all([fetchManifest(base, state.key), trial.open(base, state.key ?? "")]),
    );
    const provider = new SandboxProvider(page, analysis, manifest);
    // End the sandbox with the page. In the back/forward cache it would be frozen, and come back to
    // a conversation that has moved on.
    addEventListener("pagehide", () => provider.end());
    return provider;
  } finally {
    clearInterval(patience);
    trial.end("the trial is over");
  }
}
