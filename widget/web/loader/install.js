/**
 * Defines `window.Pagehand` and `window.__pagehand`, once, however often the script is included.
 */

import { createApi } from "./api.js";
import { Core } from "./core.js";

/**
 * Builds `window.__pagehand`: what the Python SDK and compat.js need beyond the public API. It is
 * private, and may change in any release.
 * @param {Core} core
 */
export function createBridge(core) {
  return {
    state: core.state,
    registry: core.registry,
    /**
     * The SDK calls this to offer the page its Python tools.
     * @param {Core["python"]} connect
     */
    provide(connect) {
      core.python = connect;
      core.registry.changed();
    },
    /**
     * Subscribes Python to the chat's events, with each payload as JSON.
     * @param {(event: string, json: string) => void} listener
     */
    listen(listener) {
      core.listeners.add((event, payload, exact) =>
        listener(event, JSON.stringify(exact ?? payload ?? null)),
      );
    },
  };
}

/** Starts the chat unless an earlier copy of the script has, and returns the private bridge. */
export function install() {
  if (!window.__pagehand) {
    const core = new Core(/** @type {HTMLScriptElement} */ (document.currentScript));
    Object.defineProperty(window, "__pagehand", { value: createBridge(core) });
    window.Pagehand = createApi(core);
    core.start();
  }
  return window.__pagehand;
}
