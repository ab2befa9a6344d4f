/** `window.Pagehand`. Every method works before the frame has loaded. */

import { newId } from "../protocol/id.js";
import { checkTool } from "./tools.js";

/**
 * @typedef {import("./tools.js").Definition} Definition
 * @typedef {object} Options
 * @property {string} [apiKey]
 * @property {Definition[]} [tools]
 * @property {{catalog?: boolean, navigate?: boolean}} [builtInTools]
 * @property {(path: string) => unknown} [onNavigate]
 */

const EVENTS = ["ready", "status", "message", "call"];

/** @param {import("./core.js").Core} core */
export function createApi(core) {
  const { state, registry, saved } = core;

  /** @param {unknown} key */
  function setKey(key) {
    if (key == null || key === state.key) return;
    if (state.key) throw new Error(`This page's chat has the key "${state.key}", not "${key}".`);
    const early = saved.take();
    state.key = String(key);
    saved.write(early);
    core.start();
    core.link?.update();
  }

  const api = {
    get status() {
      return state.status;
    },

    /** @param {string} [key] */
    getInstance(key) {
      setKey(key);
      return api;
    },

    /** @param {Options} [options] */
    init({ apiKey, tools = [], builtInTools = {}, onNavigate } = {}) {
      for (const [name, on] of Object.entries(builtInTools)) {
        if (!(name in state.builtInTools) || typeof on !== "boolean") {
          throw new TypeError(`The built-in tools are catalog and navigate, each true or false; got ${name}: ${on}.`);
        }
      }
      if (onNavigate && typeof onNavigate !== "function") throw new TypeError("onNavigate must be a function.");
      Object.assign(state.builtInTools, builtInTools);
      if (onNavigate) window.__pagehand.onNavigate = onNavigate;
      setKey(apiKey);
      for (const tool of tools) api.registerTool(tool);
      registry.changed();
      core.link?.update();
      return api;
    },

    /** @param {Definition} definition */
    registerTool: (definition) => registry.add(checkTool(definition)),

    /** @param {string} name */
    unregisterTool: (name) => registry.release(String(name).trim()),

    getRegisteredTools: () => registry.javascript().map((tool) => ({ ...tool.definition })),

    /**
     * @param {string} text
     * @returns {"sent" | "busy"}
     */
    sendMessage(text) {
      if (typeof text !== "string" || !text.trim()) throw new TypeError("A message needs text.");
      if (state.status === "thinking" || state.status === "answering") return "busy";
      const draft = { id: newId(), text: text.trim() };
      saved.write({ busy: true, drafts: [...(saved.read().drafts ?? []), draft] });
      core.link?.notify("frame/send", draft);
      core.show(true);
      core.setStatus("thinking");
      return "sent";
    },

    /**
     * @param {string} event
     * @param {(payload: any) => void} callback
     */
    on(event, callback) {
      if (!EVENTS.includes(event) || typeof callback !== "function") {
        throw new TypeError(`on() takes one of ${EVENTS.join(", ")}, and a function.`);
      }
      /** @type {(name: string, payload: unknown) => void} */
      const listener = (name, payload) => name === event && callback(payload);
      core.listeners.add(listener);
      if (event === "ready" && state.ready) callback(undefined);
      return () => void core.listeners.delete(listener);
    },

    /** @param {unknown} context Anything that has a JSON form. */
    setContext(context) {
      core.context = JSON.stringify(context ?? undefined);
    },

    /** @param {string | null} token */
    identify(token) {
      if (typeof (token ?? "") !== "string") throw new TypeError("identify() takes a token from sign_identity.");
      core.identity = token || undefined;
      core.link?.notify("frame/identify", { identity: core.identity });
    },

    reset() {
      core.identity = core.context = undefined;
      saved.write({ token: "", user: "", busy: false, drafts: [], kept: {} });
      core.link?.forget();
      core.link?.reset();
      core.setStatus(state.ready ? "idle" : "loading");
    },

    open: () => core.show(true),
    close: () => core.show(false),
  };
  return api;
}
