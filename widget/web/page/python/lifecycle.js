/**
 * The one owner of whether the page's Python is ready, and of when it starts.
 *
 * Python takes megabytes to download, and freezes the page as it starts. So it waits until the
 * visitor turns to the chat, and then lets the frame and a first message use the network first.
 * Python never blocks the chat: a start that fails or takes too long also ends in `ready`, and
 * `failures` says what is missing. This file uses no DOM; `start.js` does the work.
 */

import { awaitsName } from "../naming.js";

/**
 * @typedef {"resting" | "holding" | "unused" | "starting" | "ready" | "resuming"} State
 * @typedef {"wake" | "release" | "start" | "finish"} Change
 * @typedef {{message: string, again: () => unknown}} Failure `again` retries what failed.
 *
 * @typedef {object} Chat What the chat is doing now.
 * @property {boolean} inUse Whether the chat needs Python now, even if it loaded without the
 *   visitor's doing.
 * @property {boolean} loaded Whether the chat's frame is ready.
 * @property {boolean} sending Whether a message has yet to reach the server.
 *
 * @typedef {object} Surroundings What the lifecycle needs from the page.
 * @property {Promise<unknown>} parsed Resolves once the page's own scripts have run.
 * @property {() => Chat} chat
 * @property {() => Promise<boolean>} mayHold Whether a first message can be sent without Python.
 * @property {Runtime} runtime
 *
 * @typedef {object} Runtime
 * @property {() => Promise<void> | undefined} next Starts the next work that the page needs from
 *   Python, if there is any. The promise never rejects.
 * @property {(again: Promise<unknown>) => Promise<void>} resume Waits for a retry, and for the
 *   scripts that follow it. Its promise never rejects.
 * @property {() => number} busyAt When packages were last loading, by `performance.now()`.
 * @property {() => unknown} fetchRest Downloads the rest of the standard library.
 */

/**
 * The next state, for each state and change. A change that a state does not list is ignored.
 * @type {Record<State, Partial<Record<Change, State>>>}
 */
const TRANSITIONS = {
  // The visitor has not turned to the chat in this page.
  resting: { wake: "holding" },
  // Python waits for the page's own scripts. If declarations can stand in for it, Python also waits
  // for the frame and for a first message.
  holding: { release: "unused" },
  // Python may start, but the page has no script and no built-in tool so far.
  unused: { start: "starting" },
  starting: { finish: "ready" },
  // The scripts have run, failed or timed out.
  ready: { start: "resuming" },
  // More work has come: a retry, or a built-in tool that was switched on later.
  resuming: { finish: "ready" },
};

// After the frame has loaded, Python waits this long, because a visitor who opened the chat to
// click a suggestion usually does so by then.
const GRACE_MS = 700;
// A frame or a server that is slow to answer holds Python back no longer than this.
const LONGEST_HOLD_MS = 2500;
// A start that takes longer than this is reported as a failure, and the chat goes on without it.
const LONGEST_WAIT_MS = 30000;
// After a call, the chat must be idle this long before the rest of the standard library is fetched.
const LULL_AFTER_CALL_MS = 2000;
// Before any call the wait is longer, because a visitor who has asked nothing yet may be about to.
const LULL_AFTER_START_MS = 15000;

/**
 * Whether the chat has loaded without the visitor's doing: a page load has brought it back, or it
 * has an anonymous conversation to hand to the user who has just signed in.
 * @param {import("../../loader/core.js").Core} core
 */
export function beginsAtRest({ options, addOns, session }) {
  if (options.load === "eager" || addOns.length) return false;
  const { open, token } = session.read();
  // If the script tag has no key, a chat on show may need Python to call `init` with one.
  if (open || (options.inline && token)) return !!options.key;
  return session.awaitsAdoption;
}

/**
 * Reads from the loader what the chat is doing now.
 * @type {(core: import("../../loader/core.js").Core) => Chat}
 */
export function chatOf({ session, state, focusWanted }) {
  const { token, drafts } = session.read();
  // Python may be the code that names the user. Their conversation cannot be shown or ended until
  // it has run.
  const unnamed = state.ready && !!token && awaitsName(session);
  return {
    inUse: focusWanted || session.isBusy || unnamed,
    loaded: state.ready,
    sending: !!drafts?.length,
  };
}

/** The state machine of the page's Python. `TRANSITIONS` lists its states. */
export class Python {
  /** @type {Failure[]} Why the page lacks some of its tools. */
  failures = [];
  /** @type {Set<(failure?: Failure) => void>} Told whenever `failures` changes. */
  watchers = new Set();
  /** @type {State} */
  #state = "resting";
  /** @type {Array<() => void>} Resolved at the next change of state. */
  #waiters = [];
  /**
   * The latest work that was started. A retry replaces work that is still under way.
   * @type {Promise<void> | undefined}
   */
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

  /** Whether Python has run once, so that its own list of tools replaces the declarations. */
  get hasRun() {
    return this.#state === "ready" || this.#state === "resuming";
  }

  /** Resolves once `hasRun` is true. Calling this does not start Python. */
  async firstRun() {
    while (!this.hasRun) await this.#nextState();
  }

  /** Records that the visitor has turned to the chat, so that Python can start soon. */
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

  /**
   * Lets Python start after the usual hold, and resolves once it is ready or the page turns out not
   * to need it. Never rejects.
   */
  async whenReady() {
    this.wake();
    while (this.#state !== "unused" && this.#state !== "ready") await this.#nextState();
  }

  /** Like `whenReady`, but skips the hold, because a visitor is waiting for Python. */
  needed() {
    const ready = this.whenReady();
    this.#release();
    return ready;
  }

  /** Retries everything that has failed. */
  retry() {
    if (!this.failures.length) return;
    const again = Promise.all(this.failures.splice(0).map(({ again }) => again()));
    this.#tell();
    this.#run(this.#around.runtime.resume(again));
  }

  /**
   * Records the failure of one script. The other scripts still run.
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
   * Records a failure that stops Python's start, and ends the wait for that start.
   * @param {string} message
   * @param {() => unknown} again
   */
  giveUp(message, again) {
    this.fail(message, again);
    this.#giveUp();
  }

  /**
   * Waits until the runtime's work has ended, has been given up, or has timed out.
   * @param {Promise<unknown>} work A promise that never rejects.
   * @returns {Promise<void>}
   */
  within(work) {
    return new Promise((resolve) => {
      /** @type {Failure | undefined} */
      let late;
      const end = () => resolve(clearTimeout(timer));
      const check = () => {
        // Time spent on loading packages does not count towards the limit.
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

  /** Holds Python back, for a limited time, if a first message can be sent without it. */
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

  /**
   * Applies a change from `TRANSITIONS`, and returns whether the state has changed.
   * @param {Change} change
   */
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
