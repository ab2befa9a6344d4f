/** Defines `window.Pagehand` and `window.__pagehand`, once, however often the script is included. */

import { createApi } from "./api.js";
import { Core } from "./core.js";

/**
 * All that the Python SDK, react.js and compat.js may use. Sites keep copies of react.js, so
 * what that uses stays for good: `state`, `names.owner`, `onNavigate`, `addTool`, `removeTool`, `stop`.
 * @param {Core} core
 */
export function createBridge(core) {
  const { claim, release, add, tools, changed } = core.registry;
  return {
    state: core.state,
    /** @type {((path: string) => unknown) | undefined} A single-page app's router. */
    onNavigate: undefined,
    names: {
      claim,
      release,
      /** @param {string} name */
      owner: (name) => tools.get(name) && (tools.get(name) === "python" ? "python" : "javascript"),
    },
    addTool: add,
    /** @param {import("./tools.js").Tool} tool Another may have taken its name since. */
    removeTool: (tool) => tools.get(tool.name) === tool && release(tool.name),
    stop: () => core.stop(),
    /** @param {Core["python"]} connect */
    provide(connect) {
      core.python = connect;
      changed();
    },
    /** @param {(event: string, json: string) => void} listener */
    listen(listener) {
      core.listeners.add((event, payload, exact) => listener(event, JSON.stringify(exact ?? payload ?? null)));
    },
  };
}

/** @param {import("./core.js").Tag} [script] By default, the one that is running. */
export function install(script = /** @type {HTMLScriptElement} */ (document.currentScript)) {
  // A saved react.js carries the loader of its own release, whose whole core is `__pagehand`.
  const old = /** @type {any} */ (window.__pagehand);
  if (old && !old.launcher) return window.__pagehand;
  const core = new Core(script ?? { src: old.base, dataset: old.options });
  const [bridge, api] = [createBridge(core), createApi(core)];
  if (old) {
    const given = { ...old.state, apiKey: old.state.key, onNavigate: old.onNavigate };
    old.ownTools().forEach(bridge.addTool);
    old.stop();
    delete old.launcher;
    Object.assign(core, { listeners: old.listeners, context: old.context });
    Object.assign(old, bridge);
    // The site may hold on to this object too.
    Object.defineProperties(window.Pagehand, Object.getOwnPropertyDescriptors(api)).init(given);
    if (old.identity !== old.options.identity) api.identify(old.identity);
  } else {
    Object.defineProperty(window, "__pagehand", { value: bridge });
    window.Pagehand = api;
  }
  core.start();
  return window.__pagehand;
}
