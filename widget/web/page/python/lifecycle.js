/**
 * The one owner of whether the page's Python is ready, and of when it starts.
 *
 * Python takes megabytes and freezes the page. So it waits until the visitor turns to the chat, and
 * then lets the frame and a first message have the network to themselves. It never stops the chat:
 * a start that fails or takes too long ends as `ready` too, with `failures` saying what is missing.
 * This file has no DOM. `start.js` does the work.
 */

/**
 * @typedef {"resting" | "holding" | "unused" | "starting" | "ready" | "resuming"} State
 * @typedef {"wake" | "release" | "start" | "finish"} Change
 * @typedef {{message: string, again: () => unknown}} Failure `again` takes up what failed.
 *
 * @typedef {object} Chat What the chat is doing now.
 * @property {boolean} inUse Whether it has a use for Python, even if it began at rest.
 * @property {boolean} loaded Whether its frame is ready.
 * @property {boolean} sending Whether a message has yet to reach the server.
 *
 * @typedef {object} Surroundings
 * @property {Promise<unknown>} parsed Resolves once the page's own scripts have run.
 * @property {() => Chat} chat
 * @property {() => Promise<boolean>} mayHold Whether a first message can leave without Python.
 * @property {Runtime} runtime
 *
 * @typedef {object} Runtime
 * @property {() => Promise<void> | undefined} next Starts the next thing that the page needs of
 *   Python, if there is one. Its promise never rejects.
 * @property {(again: Promise<unknown>) => Promise<void>} resume Waits for a retry, and for the
 *   scripts that follow it. Its promise never rejects.
 * @property {() => number} busyAt When packages were last loading, by `performance.now()`.
 * @property {() => unknown} fetchRest Downloads the rest of the standard library.
 */

/** @type {Record<State, Partial<Record<Change, State>>>} A change that a row lacks does nothing. */
const TRANSITIONS = {
  // The visitor has not turned to the chat in this page.
  resting: { wake: "holding" },
  // The page's own scripts go first and, where declarations stand in, the frame and a message.
  holding: { release: "unused" },
  // Python may start, but the page has no script and no built-in tool so far.
  unused: { start: "starting" },
  starting: { finish: "ready" },
  // The scripts have run, have failed, or have had their time.
  ready: { start: "resuming" },
  // More work has come: a retry, or a built-in tool that was switched on later.
  resuming: { finish: "ready" },
};

// A visitor who opens the chat for a suggestion clicks it within this time.
const GRACE_MS = 700;
// A frame or a server that is slow to answer holds Python back no longer than this.
const LONGEST_HOLD_MS = 2500;
const LONGEST_WAIT_MS = 30000;
const LULL_AFTER_CALL_MS = 2000;
// A visitor who has asked for nothing yet may be about to.
const LULL_AFTER_START_MS = 15000;

/**
 * Whether the chat has loaded without the visitor's doing: a page load has brought it back, or it
 * has an anonymous conversation to hand to the user who has just signed in.
 * @param {import("../../loader/core.js").Core} core
 */
export function beginsAtRest({ options, addOns, session }) {
  if (options.load === "eager" || addOns.length) return false;
  const { open, token } = session.read();
  // A chat on show with no key on its tag may need Python to set it up.
  if (open || (options.inline && token)) return !!options.key;
  return session.awaitsAdoption;
}

/** @type {(core: import("../../loader/core.js").Core) => Chat} */
export function chatOf({ session, state, focusWanted }) {
  const { token, drafts } = session.read();
  // Python may be what names the user, and so shows their conversation or ends it.
  const unnamed = state.ready && !!token && session.awaitsName;
  return {
    inUse: focusWanted || session.isBusy || unnamed,
    loaded: state.ready,
    sending: !!drafts?.length,
  };
}

export class Python {
  /** @type {Failure[]} Why the page lacks some of its tools. */
  failures = [];
  /** @type {Set<(failure?: Failure) => void>} Told whenever `failures` changes. */
  watchers = new Set();
  /** @type {State} */
  #state = "resting";
  /** @type {Array<() => void>} Resolved at the next change of state. */
  #waiters = [];
  /** @type {Promise<void> | undefined} The latest work. A retry takes the place of what it finds. */
  #work;
  /** Ends the latest wait of `within`. */
  #giveUp = () => {};
  #wasSending = false;
  #lull = { idle: false, ms: LULL_AFTER_START_MS };
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #lullTimer;
  #around;

  /** @param {Surroundings} surroundings */
  constructor(surroundings) {
    this.#around = surroundings;
  }

  get state() {
    return this.#state;
  }

  /** Whether Python's own list of tools counts, and no longer the declarations. */
  get hasRun() {
    return this.#state === "ready" || this.#state === "resuming";
  }

  /** Resolves once `hasRun` holds. It starts nothing. */
  async firstRun() {
    while (!this.hasRun) await this.#nextState();
  }

  /** The visitor has turned to the chat. */
  wake() {
    if (this.#move("wake")) this.#hold();
    this.update();
  }

  /** Follows a change in the chat or the page. */
  update() {
    const { inUse, loaded, sending } = this.#around.chat();
    if (this.#state === "resting") return void (inUse && this.wake());
    if (this.#state === "holding") {
      if (this.#wasSending && !sending) this.#release();
      this.#wasSending = sending;
      if (loaded) setTimeout(() => this.#wasSending || this.#release(), GRACE_MS);
    }
    this.#advance();
  }

  /** Starts Python in its turn, if the page has a use for it, and waits for it. Never rejects. */
  async whenReady() {
    this.wake();
    while (this.#state !== "unused" && this.#state !== "ready") await this.#nextState();
  }

  /** As `whenReady`, for a visitor who is waiting: nothing else goes first. */
  needed() {
    const ready = this.whenReady();
    this.#release();
    return ready;
  }

  /** Takes up all that has failed. */
  retry() {
    if (!this.failures.length) return;
    const again = Promise.all(this.failures.splice(0).map(({ again }) => again()));
    this.#tell();
    this.#run(this.#around.runtime.resume(again));
  }

  /**
   * Records the failure of one script. The others go on.
   * @param {string} message
   * @param {() => unknown} again
   */
  fail(message, again) {
    const failure = { message, again };
    this.failures.push(failure);
    this.#tell(failure);
    return failure;
  }

  /**
   * Records a failure after which there is nothing to wait for.
   * @param {string} message
   * @param {() => unknown} again
   */
  giveUp(message, again) {
    this.fail(message, again);
    this.#giveUp();
  }

  /**
   * Waits for work of the runtime's until it ends, is given up, or has had its time.
   * @param {Promise<unknown>} work It never rejects.
   * @returns {Promise<void>}
   */
  within(work) {
    return new Promise((resolve) => {
      /** @type {Failure | undefined} */
      let late;
      const end = () => resolve(clearTimeout(timer));
      const check = () => {
        // The time that packages take does not count.
        const left = this.#around.runtime.busyAt() + LONGEST_WAIT_MS - performance.now();
        if (left > 0) return void (timer = setTimeout(check, Math.min(left, LONGEST_WAIT_MS)));
        late = this.fail(`Python has not run after ${LONGEST_WAIT_MS / 1000} s.`, () => {});
        end();
      };
      let timer = setTimeout(check, LONGEST_WAIT_MS);
      this.#giveUp = end;
      work.then(() => {
        this.failures = this.failures.filter((failure) => failure !== late);
        if (late) this.#tell();
        end();
      });
    });
  }

  /**
   * Follows the chat's activity, to fetch the rest of the standard library while nobody waits.
   * @param {{idle: boolean, called: boolean}} activity `called`: a tool has just been called.
   */
  noteActivity({ idle, called }) {
    this.#lull = { idle, ms: called ? LULL_AFTER_CALL_MS : this.#lull.ms };
    this.#awaitLull();
  }

  #awaitLull() {
    clearTimeout(this.#lullTimer);
    if (this.hasRun && this.#lull.idle)
      this.#lullTimer = setTimeout(this.#around.runtime.fetchRest, this.#lull.ms);
  }

  async #hold() {
    await this.#around.parsed;
    const longest = setTimeout(() => this.#release(), LONGEST_HOLD_MS);
    if (await this.#around.mayHold()) return;
    clearTimeout(longest);
    this.#release();
  }

  async #release() {
    await this.#around.parsed;
    if (this.#move("release")) this.#advance();
  }

  /** Starts whatever the page needs next, unless Python is held back or at work. */
  #advance() {
    const work = TRANSITIONS[this.#state].start && this.#around.runtime.next();
    if (work) this.#run(work);
  }

  /** @param {Promise<void>} work */
  async #run(work) {
    this.#move("start");
    await (this.#work = work);
    if (this.#work !== work) return;
    const more = this.#around.runtime.next();
    if (more) return void this.#run(more);
    this.#move("finish");
    this.#awaitLull();
  }

  /** @param {Change} change Returns whether the state has changed. */
  #move(change) {
    const next = TRANSITIONS[this.#state][change];
    if (!next) return false;
    this.#state = next;
    for (const resolve of this.#waiters.splice(0)) resolve();
    return true;
  }

  /** @returns {Promise<void>} */
  #nextState() {
    return new Promise((resolve) => this.#waiters.push(resolve));
  }

  /** @param {Failure} [failure] */
  #tell(failure) {
    for (const watcher of this.watchers) watcher(failure);
  }
}
