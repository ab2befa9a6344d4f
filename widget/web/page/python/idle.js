/**
 * The entry point of idle.js, for `data-load="idle"`. It brings the files of Python's start into
 * the browser's cache, one at a time and only while the page is quiet. It runs none of them.
 */

import { createRecord } from "../../loader/record.js";
import { pyTags, wantedBuiltIns } from "./start.js";

/* global RUNTIME_START */
// The page counts as quiet once none of its own requests has ended for this long.
const QUIET_MS = 500;

/** Which files this tab has fetched. Reading them from the cache on every page would be a waste. */
const fetched = createRecord("sessionStorage", "pagehand-idle");

// If a download fails, Python's start tries it again, and reports the failure then.
fetchWhenIdle(new URL(".", import.meta.url).href).catch(() => {});

/**
 * Fetches Python's files, if the page will need them.
 * @param {string} base The assistant's address.
 */
async function fetchWhenIdle(base) {
  const urls = RUNTIME_START.map((path) => `${base}runtime/${path}`);
  if (`${fetched.read().urls}` === `${urls}`) return;
  const page = watchRequests(base);
  try {
    await loaded();
    await page.quiet();
    const chat = window.__pagehand;
    if (!(pyTags().length || wantedBuiltIns(chat).length || chat.state.builtInTools.analysis))
      return;
    for (const url of urls) {
      // Python's start fetches whatever is still missing, and does not wait for quiet.
      if (page.hasStartedPython()) return;
      const { ok, body } = await fetch(url, { priority: "low" });
      if (!ok || !body) return;
      // A download that is not read soon stalls, and so leaves the connection to the page.
      const reader = body.getReader();
      do await page.quiet();
      while (!(await reader.read()).done);
    }
    fetched.write({ urls });
  } finally {
    page.stop();
  }
}

/** Resolves once the page has loaded, with its images, and the browser has time to spare. */
async function loaded() {
  if (document.readyState !== "complete") {
    await new Promise((resolve) => addEventListener("load", resolve));
  }
  // Safari has no requestIdleCallback.
  await new Promise((resolve) => (window.requestIdleCallback ?? setTimeout)(resolve));
}

/**
 * Follows the page's requests. A browser reports each only when it has ended.
 * @param {string} base The assistant's address. Requests to it are not the page's own.
 */
function watchRequests(base) {
  let busyAt = performance.now();
  let hasStartedPython = false;
  const requests = new PerformanceObserver((entries) => {
    for (const { name } of entries.getEntries()) {
      hasStartedPython ||= name.startsWith(`${base}runtime/interpreter.js`);
      if (!name.startsWith(base)) busyAt = performance.now();
    }
  });
  requests.observe({ type: "resource", buffered: true });
  return {
    hasStartedPython: () => hasStartedPython,
    stop: () => requests.disconnect(),
    /** Resolves once the page is quiet, or Python has started and needs its files now. */
    async quiet() {
      while (!hasStartedPython && performance.now() < busyAt + QUIET_MS) {
        await new Promise((resolve) => setTimeout(resolve, QUIET_MS / 5));
      }
    },
  };
}
