/**
 * Protects conversations on a site that does not say who its user is. Once a tool has acted as the
 * visitor, the conversation is put under the watch of `signs.js`, and ends if the login may have
 * changed.
 */

import { findTools, reservedNames } from "../../../sdk/pagehand/_contract/rules.json";
import { newId } from "../protocol/id.js";

// These tools give every visitor the same answers. Tools that `run_python` calls are judged
// separately.
const IMPERSONAL = [...reservedNames, findTools, "navigate", "search_products", "run_python"];

/**
 * Starts watching the tab's conversation if it needs that, and stops if it no longer does.
 * @param {import("../loader/core.js").Core} core
 * @param {import("../loader/session.js").Session} session
 * @param {string[]} called The names of the tools that have run in the conversation, or are waiting
 *   to.
 */
export function watchIfUnnamed(core, session, called) {
  const { options, registry, watch } = core;
  const { token, user, watched } = session.read();
  // A conversation that now belongs to a named user, or has gone, needs no watch.
  if (watched && (user || !token)) session.write({ watched: undefined });
  if (!token || user || watched || "identity" in options) return;
  if (!called.some((name) => registry.tools.has(name) || !IMPERSONAL.includes(name))) return;
  if (!watch.read().id) watch.write({ id: newId() });
  session.write({ watched: watch.read().id });
  core.watchForSigns();
}
