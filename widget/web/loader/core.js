/** The chat's state in the page. The API, the launcher and page.js share it. */

import { maxTools } from "../../../sdk/pagehand/_contract/rules.json";
import { chunk } from "../protocol/chunk.js";
import { deleteDatabases, DISPLAYS } from "./databases.js";
import { pageLoad, sharedWatch } from "./era.js";
import { createLauncher } from "./launcher.js";
import { whenParsed } from "./parsed.js";
import { placeOf } from "./place.js";
import { createRegistry } from "./registry.js";
import { createRoom } from "./room.js";
import { createSaved } from "./saved.js";
import { need } from "./tools.js";
import { User } from "./user.js";

/**
 * @typedef {import("../protocol/types.js").Status} Status
 * @typedef {{src: string, dataset: DOMStringMap}} Tag The script tag. `src` says where the
 *   assistant is, and `dataset` holds the options.
 * @typedef {object} State Plain data, which Python reads as JSON.
 * @property {Status} status
 * @property {boolean} ready
 * @property {string} [key]
 * @property {DOMStringMap} tag The script tag's `data-` attributes, for compat.js.
 * @property {{catalog: boolean, navigate: boolean, analysis: boolean}} builtInTools
 * @typedef {object} Link What page.js does for the loader, once it has loaded.
 * @property {() => void} update Brings the frame and Python in line with the state.
 * @property {() => void} reset Replaces the frame with a new one, discarding all that it holds.
 * @property {() => void} tellSession Tells the frame what the session now knows of its user.
 * @property {() => import("../types/pagehand.js").Message[]} messages Returns the conversation.
 * @property {(method: string, params?: object) => void} notify Tells the frame, if there is one.
 */

const HOUR_MS = 3600 * 1000;

/** Whether Back has taken this page from the cache, perhaps with an earlier user's token in it. */
const isFromCache = pageLoad.type === "back_forward" && !pageLoad.transferSize;

/**
 * Whether a `data-` attribute is switched on. A template may write "False" or "None" instead of
 * leaving the attribute out.
 * @param {string | undefined} value
 */
const isOn = (value) => !/^(false|0|off|no|none)$/i.test(value?.trim() ?? "no");

/** Holds the chat's state in the page, and loads page.js once the chat is needed. */
export class Core {
  /**
   * Set once page.js has loaded.
   * @type {Link | undefined}
   */
  link;
  /**
   * Connects a port to the Python SDK. The SDK sets this when it is imported.
   * @type {((port: MessagePort, helpers: object) => void) | undefined}
   */
  python;
  /** @type {Set<(event: string, payload: any, exact?: any) => void>} */
  listeners = new Set();
  parsed = whenParsed();
  /** Whether the message of a JavaScript tool's exception is withheld from the model. */
  maskErrors = false;
  /**
   * Whether the chat should take the focus. A chat that the visitor has just opened does; one that
   * a page load restores does not.
   */
  focusWanted = false;
  /**
   * Resolves once signs.js has checked whether the login changed. Until then the frame is given no
   * conversation.
   * @type {Promise<unknown> | undefined}
   */
  watching;
  /**
   * The other bundles reach the watch through this field. Where storage is blocked the watch lives
   * in memory, so a copy bundled with them would disagree with the loader's.
   */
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
    /**
     * The names of the add-on bundles that page.js is to load.
     * @type {string[]}
     */
    this.addOns = [];
    if (isOn(options.debug)) this.addOns.push("inspector");
    if (isOn(options.webmcp) && "modelContext" in document) this.addOns.push("webmcp");
    const side = /left/i.test(options.position ?? "") ? "left" : "right";
    /** The room beside the page, if the chat is docked. */
    this.room = isOn(options.dock) && !options.inline ? createRoom(side) : undefined;
    this.launcher = createLauncher(options, side, {
      intent: () => this.wake(),
      toggle: () => this.show(!this.session.read().open),
    });
    /**
     * Resolves when PyScript has run the page's scripts. The loader listens, because a page's own
     * PyScript may finish long before page.js loads.
     */
    this.pythonDone = new Promise((resolve) => addEventListener("py:all-done", resolve));
    // A tab that was frozen, or in the back/forward cache, misses storage events. So it also checks
    // for a change of user whenever it shows again.
    for (const event of ["storage", "pageshow", "visibilitychange"]) {
      addEventListener(event, this.user.catchUp);
    }
    addEventListener("storage", () => this.watchForSigns());
    addEventListener("pageshow", ({ persisted }) => {
      if (!persisted) return;
      this.watchForSigns({ restoredAt: Date.now() });
      // While this page was cached, a later page in the tab may have started a turn.
      if (!this.#stopped) this.start();
    });
    this.watchForSigns({});
    const identity = options.identity?.trim();
    if (identity) this.user.identify(identity, isFromCache);
    else if (identity === "") this.user.nameNobody(isFromCache);
    this.parsed.then(() => this.#tidy(true));
    setInterval(() => this.#tidy(), HOUR_MS);
  }

  /**
   * The current visitor's session. Take it before an `await` and keep using that one: if the
   * visitor changes meanwhile, the old session does nothing, so nothing reaches the next visitor.
   */
  get session() {
    return this.user.session;
  }

  /**
   * Gives the chat its site's key. What was saved before it had a key is carried over.
   * @param {string} key
   */
  setKey(key) {
    const early = this.#saved.takeUnkeyed();
    this.state.key = key;
    if (early) this.session.write(early);
    this.start();
    this.link?.update();
  }

  /**
   * Checks an identity token from the site's code, and passes it to `user.js`.
   * @param {any} token
   */
  identify(token) {
    need(typeof (token ?? "") === "string", "identify() takes a token from sign_identity");
    this.user.identify(token, document.readyState !== "complete" && isFromCache);
  }

  /**
   * Asks the site's function for a fresh identity token. The token is dropped if that function has
   * been replaced or removed by the time it answers.
   */
  renew() {
    const { session } = this;
    const { source } = session;
    return (session.naming = Promise.resolve()
      .then(source)
      .then((token) => source && this.session.source === source && this.identify(token))
      .catch(reportError));
  }

  /**
   * Loads signs.js to look for signs of a login change, if some conversation is being watched.
   * @param {{restoredAt?: number}} [arrival] Given when the page has just been shown. It has a time
   *   if the page came from the back/forward cache.
   */
  watchForSigns(arrival) {
    if (!sharedWatch.read().id) return;
    this.watching = chunk("signs.js", this.base).then(
      (signs) => signs.watchForSigns(this, arrival),
      // Without signs.js a login change would go unseen, so end the watch and its conversations.
      () => sharedWatch.write({}),
    );
  }

  /**
   * Brings the frame and the status in line with a changed session.
   * @param {boolean} replaced Whether the session is a new one.
   */
  #followSession(replaced) {
    const { session } = this;
    if (replaced) {
      this.link?.reset();
      this.setStatus(this.state.ready ? "idle" : "loading");
      if (session.read().ended) this.#tidy();
    } else this.link?.tellSession();
    if (!session.knowsUser && session.source) this.renew();
    // The server must learn who now owns the conversation. Only the frame can tell it, so load the
    // frame even if the panel stays closed.
    if (session.awaitsAdoption) this.parsed.then(() => void (this.#stopped || this.wake()));
  }

  /**
   * Loads tidy.js to delete old data, but only if the browser holds some.
   * @param {boolean} [isLoad] Whether the page has just loaded.
   */
  async #tidy(isLoad) {
    try {
      const isDue =
        this.session.read().ended ||
        (await indexedDB.databases()).some(({ name }) => name === DISPLAYS);
      if (isDue) (await chunk("tidy.js", this.base)).tidy(this, isLoad);
    } catch {
      // Either storage is blocked, so nothing was kept, or tidy.js could not be fetched and the
      // next page will try again.
    }
  }

  /** Shows the launcher, and picks up a conversation that a page load interrupted. */
  async start() {
    this.#stopped = false;
    this.makeRoom();
    if (this.session.isBusy && !this.state.ready) this.setStatus("thinking");
    await this.parsed;
    if (this.#stopped) return;
    const configured = this.state.key || document.querySelector("script[type=py]");
    if (configured) this.launcher.mount();
    const { load, debug } = this.options;
    // An inspector with its own place in the page loads along with the chat. A floating inspector
    // and WebMCP must work before the chat is opened, so they need page.js now.
    const needed = configured && this.addOns.some((name) => name === "webmcp" || !placeOf(debug));
    const { session } = this;
    const resumes = session.read().open || session.isBusy || session.awaitsAdoption;
    if (resumes || needed || load === "eager") this.wake();
    if (load === "idle" && !navigator.connection?.saveData) {
      // If this fails, Python's start fetches its files as usual, and reports its own failures.
      chunk("idle.js", this.base).catch(() => {});
    }
  }

  /** Narrows the page while a docked chat is open, and otherwise gives it its whole width. */
  makeRoom() {
    this.room?.show(!this.#stopped && this.session.read().open);
  }

  /**
   * Takes the chat off the page and clears its key. Setting the same key later restores the
   * conversation.
   */
  stop() {
    this.#stopped = true;
    this.state.key = undefined;
    this.state.ready = false;
    this.link?.reset();
    this.launcher.unmount();
    this.makeRoom();
    this.setStatus("loading");
  }

  /** Loads page.js, because the chat is about to be used. */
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

  /**
   * Opens or closes the panel.
   * @param {boolean} open
   */
  show(open) {
    const opening = open && !this.session.read().open;
    this.session.write({ open });
    this.makeRoom();
    this.launcher.show(open ? (this.state.ready ? "open" : "opening") : "closed");
    if (opening) this.focusWanted = true;
    if (open || this.link) this.wake();
  }

  /**
   * Reports that the chat could not load: in the console, on the launcher and as an event.
   * @param {unknown} cause
   */
  fail(cause) {
    if (this.#stopped) return;
    console.error("Pagehand: the chat could not load.", cause);
    this.launcher.show(this.session.read().open || this.options.inline ? "failed" : "closed");
    this.session.write({ open: false });
    this.makeRoom();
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
   * Calls every listener. A listener that throws does not stop the others.
   * @param {string} event
   * @param {unknown} [payload]
   * @param {unknown} [exact] The payload with its long numbers still as numbers, for Python. In
   *   `payload` they are strings.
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
