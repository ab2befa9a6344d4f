/** Defines `window.Pagehand` and `window.__pagehand`, once, however often the script is included. */

import { createApi } from "./api.js";
import { Core } from "./core.js";

/**
 * What the Python SDK and compat.js need beyond the public API. It is private, and changes freely.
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

export function install() {
  if (!window.__pagehand) {
    const core = new Core(/** @type {HTMLScriptElement} */ (document.currentScript));
    Object.defineProperty(window, "__pagehand", { value: createBridge(core) });
    window.Pagehand = createApi(core);
    core.start();
  }
  return window.__pagehand;
}
