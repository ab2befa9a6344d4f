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
      core.listeners.add((event, payload, exact) =>
        listener(event, JSON.stringify(exact ?? payload ?? null)),
      );
    },
  };
}

/** @param {import("./core.js").Tag} [script] By default, the one that is running. */
export function install(script = /** @type {HTMLScriptElement} */ (document.currentScript)) {
  if (!window.__pagehand) {
    const core = new Core(script);
    Object.defineProperty(window, "__pagehand", { value: createBridge(core) });
    window.Pagehand = createApi(core);
    core.start();
  }
  return window.__pagehand;
}
