/** A time for a download that nobody waits for. */

const AFTER_ANSWER_MS = 2000;
// A visitor who has asked for nothing yet may be about to.
const AFTER_START_MS = 15000;

/**
 * Calls `work` once the chat has been idle for a while, and again in each later lull.
 * @param {import("../../loader/core.js").Core} core
 * @param {Promise<unknown>} started
 * @param {() => unknown} work
 */
export async function afterFirstAnswer(core, started, work) {
  await started;
  let called = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;
  function watch() {
    clearTimeout(timer);
    if (core.state.status === "idle")
      timer = setTimeout(work, called ? AFTER_ANSWER_MS : AFTER_START_MS);
  }
  core.listeners.add((event) => {
    called ||= event === "call";
    watch();
  });
  watch();
}
