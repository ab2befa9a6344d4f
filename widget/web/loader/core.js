/** The chat's state in the page. The API, the launcher and page.js share it. */

import { maxTools } from "../../../sdk/pagehand/_contract/rules.json";
import { chunk } from "../protocol/chunk.js";
import { deleteDatabases, DISPLAYS } from "./databases.js";
import { pageLoad, sharedWatch } from "./era.js";
import { createLauncher } from "./launcher.js";
import { whenParsed } from "./parsed.js";
import { createRegistry } from "./registry.js";
import { createSaved } from "./saved.js";
import { need } from "./tools.js";
import { User } from "./user.js";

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
 * @property {() => void} tellSession Tells the frame what the session now knows of its user.
 * @property {() => object[]} messages The conversation so far.
 * @property {(method: string, params?: object) => void} notify Tells the frame, if there is one.
 */

const HOUR_MS = 3600 * 1000;

/** Whether Back has taken this page from the cache, perhaps with an earlier user's token in it. */
const isFromCache = pageLoad.type === "back_forward" && !pageLoad.transferSize;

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
  /** Whether a JavaScript tool's exception stays in the page. */
  maskErrors = false;
  /** Only a chat that was just opened takes the focus, not one that a page load brings back. */
  focusWanted = false;
  /** @type {Promise<unknown> | undefined} The frame gets no conversation until this has settled. */
  watching;
  /** For the other bundles, whose own copies would not agree with it where storage is blocked. */
  watch = sharedWatch;
  #saved = createSaved(() => this.state.key);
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
    this.user = new User(this.#saved, {
      eraEnded: () => deleteDatabases(this.base),
      changed: (replaced) => this.#followSession(replaced),
    });
    this.registry = createRegistry(() => this.maxTools);
    /** @type {string[]} The bundles that page.js adds. */
    this.addOns = [];
    if (isOn(options.debug)) this.addOns.push("inspector");
    if (isOn(options.webmcp) && "modelContext" in document) this.addOns.push("webmcp");
    this.launcher = createLauncher(options, {
      intent: () => this.wake(),
      toggle: () => this.show(!this.session.read().open),
    });
    /** A page's own PyScript may finish long before page.js could listen. */
    this.pythonDone = new Promise((resolve) => addEventListener("py:all-done", resolve));
    // A tab that was frozen, or in the page cache, hears of no change until it shows again.
    for (const event of ["storage", "pageshow", "visibilitychange"]) {
      addEventListener(event, this.user.catchUp);
    }
    addEventListener("storage", () => this.watchForSigns());
    addEventListener("pageshow", ({ persisted }) => {
      if (!persisted) return;
      this.watchForSigns({ at: Date.now(), restored: true });
      // The tab may have a turn under way that this page never saw.
      if (!this.#stopped) this.start();
    });
    this.watchForSigns({ at: Date.now() - performance.now(), restored: false });
    const identity = options.identity?.trim();
    if (identity) this.user.identify(identity, isFromCache);
    else if (identity === "") this.user.nameNobody(isFromCache);
    this.parsed.then(() => this.#tidy(true));
    setInterval(() => this.#tidy(), HOUR_MS);
  }

  /** The present visitor's. Hold on to it across a wait: it does nothing once they have gone. */
  get session() {
    return this.user.session;
  }

  /** @param {string} key It inherits what was said and done before the chat had one. */
  setKey(key) {
    const early = this.#saved.takeUnkeyed();
    this.state.key = key;
    if (early) this.session.write(early);
    this.start();
    this.link?.update();
  }

  /** @param {any} token */
  identify(token) {
    need(typeof (token ?? "") === "string", "identify() takes a token from sign_identity");
    this.user.identify(token, document.readyState !== "complete" && isFromCache);
  }

  /** Asks the site for a fresh token. One that comes after its function has gone is dropped. */
  renew() {
    const { session } = this;
    const { source } = session;
    return (session.naming = Promise.resolve()
      .then(source)
      .then((token) => source && this.session.source === source && this.identify(token))
      .catch(reportError));
  }

  /** @param {{at: number, restored: boolean}} [arrival] Does nothing unless the watch is on. */
  watchForSigns(arrival) {
    if (!sharedWatch.read().id) return;
    this.watching = chunk("signs.js", this.base).then(
      (signs) => signs.watchForSigns(this, arrival),
      // A page that cannot keep the watch ends it.
      () => sharedWatch.write({}),
    );
  }

  /** @param {boolean} replaced Whether the session is a new one. */
  #followSession(replaced) {
    const { session } = this;
    if (replaced) {
      this.link?.reset();
      this.setStatus(this.state.ready ? "idle" : "loading");
      if (session.read().ended) this.#tidy();
    } else this.link?.tellSession();
    if (!session.knowsUser && session.source) this.renew();
    // The frame tells the server whose the conversation is, even if the panel stays closed.
    if (session.awaitsAdoption) this.parsed.then(() => void (this.#stopped || this.wake()));
  }

  /** @param {boolean} [isLoad] A browser that holds nothing to remove fetches nothing for it. */
  async #tidy(isLoad) {
    try {
      const isDue =
        this.session.read().ended ||
        (await indexedDB.databases()).some(({ name }) => name === DISPLAYS);
      if (isDue) (await chunk("tidy.js", this.base)).tidy(this, isLoad);
    } catch {
      // Storage is blocked, so nothing was kept; or the server is away, and the next page tries.
    }
  }

  /** Shows the launcher, and picks up a conversation that a page load interrupted. */
  async start() {
    this.#stopped = false;
    if (this.session.isBusy && !this.state.ready) this.setStatus("thinking");
    await this.parsed;
    if (this.#stopped) return;
    const configured = this.state.key || document.querySelector("script[type=py]");
    if (configured) this.launcher.mount();
    // An inspector that is part of the page comes with the chat. Other add-ons cannot wait for it.
    const needed =
      configured && this.addOns.some((name) => name === "webmcp" || !this.inspectorPlace());
    const { session } = this;
    const resumes = session.read().open || session.isBusy || session.awaitsAdoption;
    if (resumes || needed || this.options.load === "eager") this.wake();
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
    const opening = open && !this.session.read().open;
    this.session.write({ open });
    this.launcher.show(open ? (this.state.ready ? "open" : "opening") : "closed");
    if (opening) this.focusWanted = true;
    if (open || this.link) this.wake();
  }

  /** @param {unknown} cause */
  fail(cause) {
    if (this.#stopped) return;
    console.error("Pagehand: the chat could not load.", cause);
    this.launcher.show(this.session.read().open || this.options.inline ? "failed" : "closed");
    this.session.write({ open: false });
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
