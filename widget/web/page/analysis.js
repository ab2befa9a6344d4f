/**
 * Loads the sandbox once a page switches analysis on, and connects it to the host and the frame.
 */

import { pyTags } from "./python/start.js";

/** Decides whether the page offers `run_python`, and tells the frame. */
export class Analysis {
  /**
   * The files that the visitor has attached to messages. The frame holds their bytes.
   * @type {import("../protocol/types.js").Attachment[]}
   */
  files = [];
  /** Whether the conversation has run code, in this page or an earlier one. */
  analysed = false;
  /**
   * Resolves once it is known whether this browser can isolate a sandbox.
   * @type {Promise<void> | undefined}
   */
  checked;
  /** @type {import("../addons/sandbox/provider.js").SandboxProvider | undefined} */
  #provider;
  /**
   * The connection to the frame. It is set only if the site's model can write code.
   * @type {import("../protocol/rpc.js").Peer | undefined}
   */
  #frame;
  /** Whether the frame was last told that files can be attached. */
  #told = false;
  /** Whether the page's scripts have run, so that it is known whether they switch analysis on. */
  #scriptsRan = false;
  /** Whether the sandbox has failed its test in this browser. */
  #failed = false;
  #page;

  /** @param {import("./main.js").Page} page */
  constructor(page) {
    this.#page = page;
    page.core.registry.watchers.add(() => this.#update());
    page.core.parsed.then(async () => {
      if (pyTags().length) await page.python.firstRun();
      this.#scriptsRan = true;
      this.#update();
    });
  }

  get #wanted() {
    const { state, registry } = this.#page.core;
    return !!this.#frame && !!state.builtInTools.analysis && !registry.tools.has("run_python");
  }

  /** Whether `run_python` is switched on and its sandbox works. */
  get offered() {
    return this.#wanted && !!this.#provider;
  }

  /** What the model must know of the sandbox besides its tool's description, if anything. */
  get state() {
    return this.offered ? this.#provider?.state : undefined;
  }

  /**
   * Connects a new frame or, without one, shuts the sandbox down. The attached files are dropped
   * either way, since the previous frame held their bytes.
   * @param {import("../protocol/rpc.js").Peer} [frame]
   */
  join(frame) {
    this.#frame = frame;
    this.#told = false;
    this.files = [];
    if (!frame) this.#provider?.end();
    this.#update();
  }

  /**
   * Fetches a range of an attached file from the frame, as base64.
   * @type {(id: string, start: number, end: number) => Promise<string>}
   */
  async read(id, start, end) {
    if (!this.#frame) throw new Error("the chat has gone");
    return (await this.#frame.request("frame/attachment", { id, start, end })).data;
  }

  #update() {
    if (this.#wanted) this.checked ??= this.#load();
    if (!this.offered) this.#provider?.end();
    if (!this.#frame) return;
    const { session } = this.#page.core;
    const before = !!session.read().attaches;
    // Python may not start until the visitor writes. Until this page has had its say, files can be
    // attached if they could be in the tab's last page.
    const isUndecided = !this.#failed && (!this.#scriptsRan || this.#wanted);
    const on = this.offered || (before && isUndecided);
    if (on !== before) session.write({ attaches: on });
    if (on !== this.#told) this.#frame.notify("frame/analysis", { on: (this.#told = on) });
  }

  async #load() {
    const { core, host } = this.#page;
    try {
      const { start } = await import(`${core.base}sandbox/main.js`);
      host.providers.sandbox = this.#provider = await start(this.#page, this);
      core.registry.changed();
    } catch (error) {
      this.#failed = true;
      this.#update();
      const advice =
        "The page's CSP must allow the assistant in connect-src, " +
        "and sandbox.html must keep its own.";
      console.error(
        "Pagehand: run_python is not offered, since no isolated sandbox could be had. %s",
        advice,
        error,
      );
    }
  }
}
