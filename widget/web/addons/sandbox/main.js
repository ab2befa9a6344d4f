/** sandbox/main.js: the built-in tool `run_python`. It is fetched only where a page switches analysis on. */

import { fetchManifest } from "../../page/python/wheels.js";
import { SandboxProvider } from "./provider.js";
import { Sandbox, unless } from "./sandbox.js";

const CHECK_MS = 15000;
const TICK_MS = 250;

/**
 * Tries an empty sandbox, and rejects if the browser does not isolate it. Python starts on first use.
 * @param {import("../../page/main.js").Page} page
 * @param {import("../../page/analysis.js").Analysis} link
 */
export async function start(page, link) {
  const { base, state } = page.core;
  const trial = new Sandbox();
  let left = CHECK_MS;
  // Counted in ticks, so that the time for which Python holds up the page is not the sandbox's.
  const patience = setInterval(
    () => (left -= TICK_MS) > 0 || trial.end("sandbox.html did not answer"),
    TICK_MS,
  );
  try {
    const [manifest] = await unless(
      trial.ended,
      Promise.all([fetchManifest(base, state.key), trial.open(base, state.key ?? "")]),
    );
    const provider = new SandboxProvider(page, link, manifest);
    // In the page cache it would be frozen, and come back to a conversation that has moved on.
    addEventListener("pagehide", () => provider.end());
    return provider;
  } finally {
    clearInterval(patience);
    trial.end("the trial is over");
  }
}
