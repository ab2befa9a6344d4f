/** What one component adds to the page's chat. It takes away only what it added. */

import { install } from "../../loader/install.js";
import { checkTool } from "../../loader/tools.js";

/** @typedef {import("../../loader/tools.js").Tool} Tool */

/** @type {Set<Mount>} */
const mounts = new Set();
/** Whether a component gave the chat its key, rather than the page's tag or its own code. */
let ours = false;

/** Joins the page's loader, even one whose tag has yet to run, or else starts this file's copy. */
function findCore() {
  if (window.__pagehand) return window.__pagehand;
  const src = import.meta.url;
  const tag = [...document.scripts].find((script) => /\/(pagehand|compat)\.js$/.test(script.src));
  return install(tag ?? { src, dataset: {} });
}

function stopIfUnused() {
  if (!ours || mounts.size) return;
  ours = false;
  findCore().stop();
}

export class Mount {
  /** @type {Map<string, Tool>} */
  #tools = new Map();

  /** @param {string} [given] A script tag's key wins, so that the site's code can keep an old one. */
  join(given) {
    const { state } = findCore();
    const key = state.tag.key || given;
    if (key !== state.key) stopIfUnused();
    if (key && !state.key) ours = true;
    window.Pagehand.getInstance(key || undefined);
    mounts.add(this);
    return () => {
      mounts.delete(this);
      // StrictMode, or the next route, mounts again at once: an answer under way should go on.
      queueMicrotask(stopIfUnused);
    };
  }

  /** @param {import("../../loader/api.js").Options["builtInTools"]} builtInTools */
  setBuiltIns(builtInTools) {
    if (!builtInTools) return;
    const before = { ...findCore().state.builtInTools };
    window.Pagehand.init({ builtInTools });
    return () => void window.Pagehand.init({ builtInTools: before });
  }

  /** @param {import("../../loader/api.js").Options["onNavigate"]} onNavigate */
  setNavigation(onNavigate) {
    if (!onNavigate) return;
    if (typeof onNavigate !== "function") throw new TypeError("onNavigate must be a function.");
    const core = findCore();
    const before = core.onNavigate;
    core.onNavigate = onNavigate;
    return () => {
      if (core.onNavigate === onNavigate) core.onNavigate = before;
    };
  }

  /**
   * A bad tool is reported, and the others work.
   * @param {import("../../loader/tools.js").Definition[]} definitions
   */
  setTools(definitions) {
    if (!Array.isArray(definitions)) throw new TypeError("tools must be a list.");
    const core = findCore();
    const before = this.#tools;
    for (const tool of before.values()) core.removeTool(tool);
    this.#tools = new Map();
    for (const definition of definitions) {
      try {
        const tool = checkTool(definition);
        this.#tools.set(tool.name, tool);
      } catch (error) {
        reportError(error);
      }
    }
    for (const [name, tool] of this.#tools) {
      // A render is no new registration: it leaves a name to whoever has taken it since.
      if (!before.has(name) || !core.names.owner(name)) core.addTool(tool);
    }
    for (const name of before.keys()) {
      for (const other of mounts) {
        const heir = other.#tools.get(name);
        if (heir && !core.names.owner(name)) core.addTool(heir);
      }
    }
  }
}
