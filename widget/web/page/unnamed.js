/**
 * Puts a conversation under the watch of `signs.js`, once a tool has acted as the visitor in
 * it on a page that does not say who that is.
 */

import { reservedNames } from "../../../sdk/pagehand/_contract/rules.json";
import { newId } from "../protocol/id.js";

// These give every visitor the same. The tools that `run_python` calls count by themselves.
const IMPERSONAL = [...reservedNames, "navigate", "search_products", "run_python"];

/**
 * @param {import("../loader/core.js").Core} core
 * @param {import("../loader/session.js").Session} session
 * @param {string[]} called The names of tools that have run in it, or are waiting to.
 */
export function watchIfUnnamed(core, session, called) {
  const { options, registry, watch } = core;
  const { token, user, watched } = session.read();
  // A conversation that has joined its user, or has gone, needs no watch.
  if (watched && (user || !token)) session.write({ watched: undefined });
  if (!token || user || watched || "identity" in options) return;
  if (!called.some((name) => registry.tools.has(name) || !IMPERSONAL.includes(name))) return;
  if (!watch.read().id) watch.write({ id: newId() });
  session.write({ watched: watch.read().id });
  core.watchForSigns();
}
