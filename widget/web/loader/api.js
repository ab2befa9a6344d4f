/** `window.Pagehand`. Every method works before the frame has loaded. */

import { newId } from "../protocol/id.js";
import { checkTool, isText, need } from "./tools.js";

/** @type {(keyof import("../types/pagehand.js").Events)[]} */
const EVENTS = ["ready", "status", "message", "call", "error"];

/**
 * Makes a constructor such as `Pagehand.Table`. It only records its arguments: `call.show` checks
 * them in page.js, which keeps the loader small.
 * @type {(kind: string) => (...args: unknown[]) => import("../types/pagehand.js").Display}
 */
const display =
  (display) =>
  (...args) => ({ display, args });

/**
 * Builds the object that the page gets as `window.Pagehand`.
 * @param {import("./core.js").Core} core
 */
export function createApi(core) {
  const { state, registry } = core;

  /** @param {unknown} key */
  function setKey(key) {
    if (key == null || key === state.key) return;
    if (state.key) throw new Error(`This page's chat has the key "${state.key}", not "${key}".`);
    core.setKey(`${key}`);
  }

  /**
   * The published declarations are this object's type, so tsc fails where the two disagree.
   * @type {import("../types/pagehand.js").Chat}
   */
  const api = {
    get status() {
      return state.status;
    },

    getInstance(key) {
      setKey(key);
      return api;
    },

    init({ apiKey, tools = [], builtInTools = {}, onNavigate, maskErrors, apiHeaders } = {}) {
      for (const [name, on] of Object.entries(builtInTools)) {
        const known = name in state.builtInTools && typeof on === "boolean";
        need(
          known,
          `builtInTools must be ${Object.keys(state.builtInTools).join(", ")}, ` +
            `each true or false, not ${name}: ${on}`,
        );
      }
      need(!onNavigate || typeof onNavigate === "function", "onNavigate must be a function");
      need(typeof (maskErrors ?? true) === "boolean", "maskErrors must be true or false");
      core.maskErrors = maskErrors ?? core.maskErrors;
      Object.assign(state.builtInTools, builtInTools);
      if (onNavigate || onNavigate === null) window.__pagehand.onNavigate = onNavigate;
      if (apiHeaders) window.__pagehand.apiHeaders = apiHeaders;
      setKey(apiKey);
      for (const tool of tools) api.registerTool(tool);
      registry.changed();
      core.link?.update();
      return api;
    },

    getOptions: () => ({
      apiKey: state.key,
      builtInTools: { ...state.builtInTools },
      onNavigate: window.__pagehand.onNavigate ?? null,
      maskErrors: core.maskErrors,
    }),

    registerTool: (definition) => registry.add(checkTool(definition)),

    unregisterTool: (name) => registry.release(`${name}`.trim()),

    getRegisteredTools: () => registry.javascript().map((tool) => ({ ...tool.definition })),

    sendMessage(text) {
      need(isText(text), "A message needs text");
      // Read the session before the status: reading it may detect a change of user, which resets
      // the status.
      const { session } = core;
      if (state.status === "thinking" || state.status === "answering") return "busy";
      const draft = { id: newId(), text: text.trim() };
      session.queue(draft);
      core.link?.notify("frame/send", draft);
      core.show(true);
      core.setStatus("thinking");
      return "sent";
    },

    on(event, callback) {
      need(
        EVENTS.includes(event) && typeof callback === "function",
        `on() takes one of ${EVENTS.join(", ")}, and a function`,
      );
      /** @type {(name: string, payload: any) => void} */
      const listener = (name, payload) => name === event && callback(payload);
      core.listeners.add(listener);
      if (event === "ready" && state.ready) callback(/** @type {never} */ (undefined));
      return () => void core.listeners.delete(listener);
    },

    setContext(context) {
      core.session.context =
        typeof context === "function"
          ? /** @type {() => unknown} */ (context)
          : JSON.stringify(context);
    },

    identify(token) {
      const isSource = typeof token === "function";
      core.session.source = isSource ? token : undefined;
      if (isSource) core.renew();
      else core.identify(token);
    },

    Table: display("Table"),
    Chart: display("Chart"),
    Cards: display("Cards"),
    File: display("File"),

    getMessages: () => core.link?.messages() ?? [],

    reset: () => core.user.reset(),

    destroy: () => core.stop(),

    open: () => core.show(true),
    close: () => core.show(false),
  };
  return api;
}
