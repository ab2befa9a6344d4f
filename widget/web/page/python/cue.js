/**
 * When Python starts. It takes megabytes and freezes the page, so it waits until the visitor turns to
 * the chat, and then lets the frame and a first message have the link to themselves.
 */

// A visitor who opens the chat for a suggestion clicks it within this time.
const GRACE_MS = 700;
// For a frame or a server that is slow to answer.
const LONGEST_MS = 2500;

export class Cue {
  /** Whether only a page load has brought the chat back. */
  #resting;
  #sending = false;
  #release = () => {};
  #core;
  #python;
  #declarations;

  /**
   * @param {import("../../loader/core.js").Core} core
   * @param {import("./start.js").Python} python
   * @param {import("./declarations.js").Declarations} declarations
   */
  constructor(core, python, declarations) {
    this.#core = core;
    this.#python = python;
    this.#declarations = declarations;
    const { options, state, session } = core;
    const { open, token } = session.read();
    const eager = options.load === "eager";
    // Without a key on the tag, it may be Python that gives one.
    const needed = eager || core.addOns.length || !options.key;
    this.#resting = !needed && !!(open || (options.inline && token) || session.awaitsAdoption);
    if (eager || !options.declarations) return;
    const released = new Promise((release) => (this.#release = () => release(0)));
    python.hold = async () => {
      const longest = new Promise((end) => setTimeout(end, LONGEST_MS));
      if (state.key && (await declarations.ahead())) await Promise.race([released, longest]);
    };
  }

  /** Follows a change of the page's, or of what the frame has saved. */
  update() {
    const { session, state, focusWanted } = this.#core;
    const { drafts, token } = session.read();
    // Python may be what names the user, and so shows their conversation or ends it.
    const unnamed = state.ready && token && session.awaitsName;
    if (focusWanted || session.isBusy || unnamed) this.#resting = false;
    if (this.#resting) return;
    const sent = this.#sending;
    this.#sending = !!drafts?.length;
    if (sent && !this.#sending) this.#release();
    if (state.ready) setTimeout(() => this.#sending || this.#release(), GRACE_MS);
    this.#python.settled();
  }

  /** The visitor has turned to the chat. */
  wake() {
    this.#resting = false;
    this.update();
  }

  /** @param {string} [tool] Resolves once this tool can be called, or else a message can leave. */
  async ready(tool) {
    this.wake();
    const declared = await this.#declarations.ahead();
    if (declared && !(tool && typeof this.#core.registry.tools.get(tool) !== "object")) return;
    this.#release();
    await this.#python.settled();
  }
}
