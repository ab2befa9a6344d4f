/** The chat's state in the page. The API, the launcher, page.js and the Python SDK all share it. */

import { maxTools } from "../../../sdk/pagehand/_contract/rules.json";
import { createLauncher } from "./launcher.js";
import { createNames } from "./names.js";
import { createSaved } from "./saved.js";

/**
 * @typedef {"loading" | "idle" | "thinking" | "answering"} Status
 * @typedef {{src: string, dataset: DOMStringMap}} Tag Where the assistant is, and the options.
 * @typedef {object} State Plain data, which Python reads as JSON.
 * @property {Status} status
 * @property {boolean} ready
 * @property {string} [key]
 * @property {{catalog: boolean, navigate: boolean}} builtInTools
 * @typedef {object} Link What page.js does for the loader, once it has loaded.
 * @property {() => void} update Brings the frame and Python in line with the state.
 * @property {() => void} reset Replaces the frame, and all that it holds, with a new one.
 * @property {(method: string, params?: object) => void} notify Tells the frame, if there is one.
 */

/** @param {string | undefined} value A template may write "False" where it means no attribute. */
const isOn = (value) => !/^(false|0|off|no|none)$/i.test(value?.trim() ?? "no");

export class Core {
  /** @type {Link | undefined} */
  link;
  /** @type {((port: MessagePort, calls: object) => void) | undefined} */
  python;
  /** @type {Map<string, import("./tools.js").Tool>} */
  tools = new Map();
  /** @type {Set<(event: string, payload: any) => void>} */
  listeners = new Set();
  /** @type {Set<() => void>} Told when the page's tools may have changed. */
  watchers = new Set();
  /** @type {{timeout?: number, maxResultChars?: number}} The site's, once the frame has said. */
  limits = {};
  /** @type {((path: string) => unknown) | undefined} */
  onNavigate;
  /** @type {string | undefined} What the site has given `setContext`, as JSON. */
  context;
  /** Only a chat that was just opened takes the focus, not one that a page load brings back. */
  focusWanted = false;
  #waking = false;
  #attempts = 0;
  #stopped = false;

  /** @param {Tag} script */
  constructor(script) {
    this.base = new URL(".", script.src).href;
    this.options = script.dataset;
    this.maxTools = Number(this.options.maxTools) || maxTools;
    /** @type {State} */
    this.state = {
      status: "loading",
      ready: false,
      key: this.options.key,
      builtInTools: { catalog: true, navigate: false },
    };
    this.identity = this.options.identity || undefined;
    this.names = createNames(
      () => this.maxTools,
      () => this.changed(),
    );
    /** @type {string[]} The bundles that page.js adds. */
    this.addOns = [];
    if (isOn(this.options.debug)) this.addOns.push("inspector");
    if (isOn(this.options.webmcp) && "modelContext" in document) this.addOns.push("webmcp");
    this.saved = createSaved(() => this.state.key);
    this.launcher = createLauncher(this.options, {
      intent: () => this.wake(),
      toggle: () => this.show(!this.saved.read().open),
    });
    /** Once the page's own scripts, deferred ones too, have run. */
    this.parsed = new Promise((resolve) => {
      if (document.readyState === "complete") resolve(0);
      addEventListener("DOMContentLoaded", resolve);
      addEventListener("load", resolve);
    });
    /** A page's own PyScript may finish long before page.js could listen. */
    this.pythonDone = new Promise((resolve) => addEventListener("py:all-done", resolve));
    // Back from the browser's page cache, the tab may have a turn under way that this page never saw.
    addEventListener("pageshow", ({ persisted }) => persisted && !this.#stopped && this.start());
  }

  /** Shows the launcher, and picks up a conversation that a page load interrupted. */
  async start() {
    this.#stopped = false;
    const { open, busy } = this.saved.read();
    if (busy && !this.state.ready) this.setStatus("thinking");
    await this.parsed;
    if (this.#stopped) return;
    const configured = this.state.key || document.querySelector("script[type=py]");
    if (configured) this.launcher.mount();
    // An inspector that is part of the page comes with the chat. Other add-ons cannot wait for it.
    const needed = configured && this.addOns.some((name) => name === "webmcp" || !this.inspectorPlace());
    if (open || busy || needed || this.options.load === "eager") this.wake();
  }

  inspectorPlace() {
    const id = this.options.debug?.replace(/^#/, "");
    return id ? document.getElementById(id) : null;
  }

  /** Watchers hear later, since a name is claimed before its tool is stored. */
  changed() {
    for (const watcher of this.watchers) queueMicrotask(watcher);
  }

  /** Takes the chat off the page and gives up its key. The same key later finds the conversation. */
  stop() {
    this.#stopped = true;
    this.state.key = undefined;
    this.state.ready = false;
    this.link?.reset();
    this.launcher.unmount();
    this.setStatus("loading");
  }

  /** The visitor means to chat: load the rest. */
  async wake() {
    if (this.link) return this.link.update();
    if (this.#waking) return;
    this.#waking = true;
    try {
      // A browser remembers a failed import, so each new attempt needs a new URL.
      const url = `${this.base}page.js${this.#attempts++ ? `?${this.#attempts}` : ""}`;
      this.link = /** @type {Link} */ ((await import(url)).link(this));
      this.link.update();
    } catch (error) {
      this.fail(error);
    }
    this.#waking = false;
  }

  /** @param {boolean} open */
  show(open) {
    const opening = open && !this.saved.read().open;
    this.saved.write({ open });
    this.launcher.show(open ? (this.state.ready ? "open" : "opening") : "closed");
    if (opening) this.focusWanted = true;
    if (open || this.link) this.wake();
  }

  /** @param {import("./tools.js").Tool} tool */
  addTool(tool) {
    const refusal = this.names.claim(tool.name, "javascript");
    if (refusal) throw new RangeError(`Tool "${tool.name}": ${refusal}`);
    this.tools.set(tool.name, tool);
  }

  /**
   * Unregisters a tool, unless another has taken its name since.
   * @param {import("./tools.js").Tool} tool
   */
  removeTool(tool) {
    if (!this.ownTools().includes(tool)) return;
    this.tools.delete(tool.name);
    this.names.release(tool.name);
  }

  /** The JavaScript tools, but for those that Python has replaced or removed since. */
  ownTools() {
    return [...this.tools.values()].filter((tool) => this.names.owner(tool.name) === "javascript");
  }

  /** @param {unknown} cause */
  fail(cause) {
    if (this.#stopped) return;
    console.error("Pagehand: the chat could not load.", cause);
    this.launcher.show(this.saved.read().open || this.options.inline ? "failed" : "closed");
    this.saved.write({ open: false });
    this.setStatus("loading");
  }

  /** @param {Status} status */
  setStatus(status) {
    if (status === this.state.status) return;
    this.state.status = status;
    this.emit("status", status);
  }

  /**
   * @param {string} event
   * @param {unknown} [payload]
   */
  emit(event, payload) {
    for (const listener of [...this.listeners]) {
      try {
        listener(event, payload);
      } catch (error) {
        console.error("Pagehand: a callback threw.", error);
      }
    }
  }

  /**
   * For Python: `connect` gets a port to each frame.
   * @param {(port: MessagePort, calls: object) => void} connect
   */
  provide(connect) {
    this.python = connect;
    this.changed();
    this.link?.update();
  }

  /**
   * For Python: every event, with its payload as JSON.
   * @param {(event: string, json: string) => void} listener
   */
  listen(listener) {
    this.listeners.add((event, payload) => listener(event, JSON.stringify(payload ?? null)));
  }
}
