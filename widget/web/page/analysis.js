/** Fetches the sandbox once a page switches analysis on, and joins it to the host and the frame. */

export class Analysis {
  /** @type {import("../protocol/types.js").Attachment[]} What the visitor has sent. The frame holds their bytes. */
  files = [];
  /** Whether the conversation has run code, here or in an earlier page. */
  analysed = false;
  /** @type {Promise<void> | undefined} Settles once it is known whether the browser can have a sandbox. */
  checked;
  /** @type {import("../addons/sandbox/provider.js").SandboxProvider | undefined} */
  #provider;
  /** @type {import("../protocol/rpc.js").Peer | undefined} Only a frame whose model can write code. */
  #frame;
  #told = false;
  #page;

  /** @param {import("./main.js").Page} page */
  constructor(page) {
    this.#page = page;
    page.core.registry.watchers.add(() => this.#update());
  }

  get #wanted() {
    const { state, registry } = this.#page.core;
    return !!this.#frame && !!state.builtInTools.analysis && !registry.tools.has("run_python");
  }

  get offered() {
    return this.#wanted && !!this.#provider;
  }

  /** @param {import("../protocol/rpc.js").Peer} [frame] The attached files go with the last one. */
  join(frame) {
    this.#frame = frame;
    this.#told = false;
    this.files = [];
    if (!frame) this.#provider?.end();
    this.#update();
  }

  /** @type {(id: string, start: number, end: number) => Promise<string>} A part of a file, in base64. */
  async read(id, start, end) {
    if (!this.#frame) throw new Error("the chat has gone");
    return (await this.#frame.request("frame/attachment", { id, start, end })).data;
  }

  #update() {
    if (this.#wanted) this.checked ??= this.#load();
    if (this.offered === this.#told) return;
    this.#frame?.notify("frame/analysis", { on: (this.#told = this.offered) });
    if (!this.#told) this.#provider?.end();
  }

  async #load() {
    const { core, host } = this.#page;
    try {
      const { start } = await import(`${core.base}sandbox/main.js`);
      host.providers.sandbox = this.#provider = await start(this.#page, this);
      core.registry.changed();
    } catch (error) {
      const advice =
        "The page's CSP must allow the assistant in connect-src, and sandbox.html must keep its own.";
      console.error(
        "Pagehand: run_python is not offered, since no isolated sandbox could be had. %s",
        advice,
        error,
      );
    }
  }
}
