/**
 * A saved react.js carries the loader of its own release, whose whole core is `window.__pagehand`
 * if it ran first. This puts today's loader in its place, with all that it was given.
 */

import { createApi } from "./api.js";
import { Core } from "./core.js";
import { createBridge } from "./install.js";

/** @param {import("./core.js").Tag} tag */
export function succeed(tag) {
  const old = /** @type {any} */ (window.__pagehand);
  if (!old?.launcher) return;
  const core = new Core(tag);
  const [bridge, api] = [createBridge(core), createApi(core)];
  const given = { ...old.state, apiKey: old.state.key, onNavigate: old.onNavigate };
  old.ownTools().forEach(bridge.addTool);
  old.stop();
  delete old.launcher;
  Object.assign(core, { listeners: old.listeners, context: old.context });
  // Neither object can be swapped: one is a fixed property, and the site may hold on to the other.
  Object.assign(old, bridge);
  Object.defineProperties(window.Pagehand, Object.getOwnPropertyDescriptors(api)).init(given);
  if (old.identity !== old.options.identity) api.identify(old.identity);
  core.start();
}
