/** Finds the failed calls that the model has made good, which the log does not show as failures. */

/**
 * Returns the ids of the calls that failed without changing anything, and whose tool then succeeded
 * in a later step of the same turn. A write that failed as it ran is never among them, since the
 * later call may have been about something else.
 * @param {import("../../protocol/types.js").Message[]} messages
 */
export function retriedCalls(messages) {
  /** @type {Set<string>} */
  const retried = new Set();
  const succeededLater = new Set();
  for (const { role, calls = [] } of messages.toReversed()) {
    if (role === "user") succeededLater.clear();
    for (const { id, name, state, readOnly, reason } of calls) {
      const isHarmless = readOnly || reason === "invalid";
      if (state === "failed" && isHarmless && succeededLater.has(name)) retried.add(id);
    }
    for (const { name, state } of calls) if (state === "succeeded") succeededLater.add(name);
  }
  return retried;
}
