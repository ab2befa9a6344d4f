/** The chat's state in the page. The API, the launcher and page.js share it. */

import { maxTools } from "../../../sdk/pagehand/_contract/rules.json";
import { chunk } from "../protocol/chunk.js";
import { createLauncher } from "./launcher.js";
import { whenParsed } from "./parsed.js";
import { createRegistry } from "./registry.js";
import { createSaved } from "./saved.js";
import { need } from "./tools.js";
import { createUser } from "./user.js";

/**
 * @typedef {import("../protocol/types.js").Status} Status
 * @typedef {{src: string, dataset: DOMStringMap}} Tag Where the assistant is, and the options.
 * @typedef {object} State Plain data, which Python reads as JSON.
 * @property {Status} status
 * @property {boolean} ready
 * @property {string} [key]
 * @property {DOMStringMap} tag What the script tag says, for compat.js.
 * @property {{catalog: boolean, navigate: boolean, analysis: boolean}} builtInTools
 * @typedef {object} Link What page.js does for the loader, once it has loaded.
 * @property {() => void} update Brings the frame and Python in line with the state.
 * @property {() => void} reset Replaces the frame, and all that it holds, with a new one.
 * @property {(onlyNamed?: boolean) => void} forget Drops all that it holds of the last user.
 * @property {() => object[]} messages The conversation so far.
 * @property {(method: string, params?: object) => void} notify Tells the frame, if there is one.
 */

/** @param {string | undefined} value A template may write "False" where it means no attribute. */
const isOn = (value) => !/^(false|0|off|no|none)$/i.test(value?.trim() ?? "no");

export class Core {
  /** @type {Link | undefined} */
  link;
  /** @type {((port: MessagePort, helpers: object) => void) | undefined} Opens a session with the SDK. */
  python;
  /** @type {Set<(event: string, payload: any, exact?: any) => void>} */
  listeners = new Set();
  parsed = whenParsed();
  /** @type {string | undefined} What the site has given `setContext`, as JSON. */
  context;
  /** Whether a JavaScript tool's exception stays in the page. */
  maskErrors = false;
  /** @type {import("../protocol/types.js").Draft[]} What this page has sent that no frame has taken yet. */
  early = [];
  /** @type {Promise<unknown> | undefined} Settles once the site's function has named the user. */
  naming;
  /** Only a chat that was just opened takes the focus, not one that a page load brings back. */
  focusWanted = false;
  #waking = false;
  #stopped = false;

  /** @param {Tag} script */
  constructor(script) {
    this.base = new URL(".", script.src).href;
    const options = (this.options = script.dataset);
    this.maxTools = Number(options.maxTools) || maxTools;
    /** @type {State} */
    this.state = {
      status: "loading",
      ready: false,
      key: options.key,
      tag: options,
      builtInTools: { catalog: true, navigate: false, analysis: false },
    };
    this.user = createUser((onlyNamed) => this.#forget(onlyNamed));
    this.registry = createRegistry(() => this.maxTools);
    /** @type {string[]} The bundles that page.js adds. */
    this.addOns = [];
    if (isOn(options.debug)) this.addOns.push("inspector");
    if (isOn(options.webmcp) && "modelContext" in document) this.addOns.push("webmcp");
    this.saved = createSaved(() => this.state.key, this.user);
    this.launcher = createLauncher(options, {
      intent: () => this.wake(),
      toggle: () => this.show(!this.saved.read().open),
    });
    /** A page's own PyScript may finish long before page.js could listen. */
    this.pythonDone = new Promise((resolve) => addEventListener("py:all-done", resolve));
    // Back from the browser's page cache, the tab may have a turn under way that this page never saw.
    addEventListener("pageshow", ({ persisted }) => persisted && !this.#stopped && this.start());
    if (options.identity) this.user.identify(options.identity, true);
  }

  /** @param {any} token */
  identify(token) {
    need(typeof (token ?? "") === "string", "identify() takes a token from sign_identity");
    this.user.identify(token || undefined);
    // The first user to be named takes over what is saved.
    this.saved.write({});
    this.link?.notify("frame/identify", { identity: this.user.identity });
  }

  /** Asks the site for a fresh token. One that comes after its user has gone is dropped. */
  async renew() {
    const { user } = this;
    const { source } = user;
    const named = Promise.resolve()
      .then(source)
      .then((token) => source && user.source === source && this.identify(token));
    await (this.naming = named.catch(reportError));
  }

  /** @param {boolean} [onlyNamed] What a page said before it named anyone is its new user's. */
  #forget(onlyNamed) {
    this.saved.write(onlyNamed ? { drafts: this.early } : {});
    this.link?.forget(onlyNamed);
    if (onlyNamed) return;
    this.context = undefined;
    this.early = [];
    this.setStatus(this.state.ready ? "idle" : "loading");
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
    const needed =
      configured && this.addOns.some((name) => name === "webmcp" || !this.inspectorPlace());
    if (open || busy || needed || this.options.load === "eager") this.wake();
  }

  inspectorPlace() {
    const id = this.options.debug?.replace(/^#/, "");
    return id ? document.getElementById(id) : null;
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
      this.link = /** @type {Link} */ ((await chunk("page.js", this.base)).connect(this));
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

  /** @param {unknown} cause */
  fail(cause) {
    if (this.#stopped) return;
    console.error("Pagehand: the chat could not load.", cause);
    this.launcher.show(this.saved.read().open || this.options.inline ? "failed" : "closed");
    this.saved.write({ open: false });
    this.setStatus("loading");
    this.emit("error", { code: "offline", message: `${cause}` });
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
   * @param {unknown} [exact] The payload with its numbers as JSON has them, where that differs.
   */
  emit(event, payload, exact) {
    for (const listener of [...this.listeners]) {
      try {
        listener(event, payload, exact);
      } catch (error) {
        console.error("Pagehand: a callback threw.", error);
      }
    }
  }
}
