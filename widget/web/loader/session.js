/**
 * One visitor's time in this page. It owns all that is theirs: their identity, their conversation's
 * token, their drafts and the results that the server lacks.
 *
 * `user.js` ends a session at a change of user. From then on it reads nothing and writes nothing,
 * so code that still holds it cannot reach the next visitor's chat.
 */

import { userOf } from "../protocol/identity.js";
import { continues } from "./era.js";

/**
 * @typedef {import("../protocol/types.js").Draft} Draft
 * @typedef {import("../protocol/types.js").Era} Era
 * @typedef {import("../protocol/types.js").Saved} Saved
 */

/** The only way to a visitor's stored chat. `user.js` creates and ends each session. */
export class Session {
  /**
   * The identity token with which this page has named its user.
   * @type {string | undefined}
   */
  identity;
  /** @type {(() => unknown) | undefined} The site's function that gives a fresh identity token. */
  source;
  /**
   * Resolves once the latest call of `source` has answered.
   * @type {Promise<unknown> | undefined}
   */
  naming;
  /**
   * What the site has given `setContext`: a function, or else a value as JSON.
   * @type {string | (() => unknown) | undefined}
   */
  context;
  /**
   * False when the browser's login may belong to a user whom this page has not named, as after a
   * sign-in in another tab. No tool may run then: it would act as that user in someone else's chat.
   */
  knowsUser = true;
  #controller = new AbortController();
  /** @type {Set<string>} The ids of the messages that were written in this page. */
  #written = new Set();
  #saved;
  #catchUp;

  /**
   * @param {Era} era
   * @param {ReturnType<typeof import("./saved.js").createSaved>} saved
   * @param {() => void} catchUp Looks for a change of user in another tab, and ends this session if
   *   there was one.
   */
  constructor(era, saved, catchUp) {
    this.era = era;
    this.#saved = saved;
    this.#catchUp = catchUp;
  }

  /**
   * Aborted once the session has ended. A frozen tab misses storage events, so every read of the
   * signal checks for a change of user first.
   */
  get signal() {
    this.#catchUp();
    return this.#controller.signal;
  }

  end() {
    this.#controller.abort();
  }

  /**
   * Returns the tab's record. If an earlier visitor stored it, all of it is erased except whether
   * the panel was open.
   * @returns {Saved}
   */
  read() {
    if (this.signal.aborted) return {};
    const record = this.#saved.read() ?? { era: this.era };
    return continues(this.era, record.era) ? record : this.#store({ open: record.open });
  }

  /**
   * Merges changes into the tab's record, unless the session has ended.
   * @param {Saved} changes
   */
  write(changes) {
    if (!this.signal.aborted) this.#store({ ...this.read(), ...changes });
  }

  /** Whether the tab has a message to send, or a turn to carry on. */
  get isBusy() {
    const { busy, drafts } = this.read();
    return !!(busy || drafts?.length);
  }

  /** Whether the server has yet to hear that the tab's anonymous conversation is this user's. */
  get awaitsAdoption() {
    const { token, user } = this.read();
    return !!(this.identity && token && !user);
  }

  /** Whether this page has named nobody, and shows nothing but what was written in it. */
  get isBlank() {
    const { token, user, drafts = [] } = this.read();
    // A page that has named nobody does not show a conversation or a draft that has a user.
    const showsDraft = drafts.some(({ id, user }) => !user && !this.#written.has(id));
    return !(this.identity || (token && !user) || showsDraft);
  }

  /** The drafts that were written in this page, and not inherited from an earlier page. */
  get newDrafts() {
    return this.#saved.read()?.drafts?.filter(({ id }) => this.#written.has(id));
  }

  /**
   * Stores a draft until the server has it, replacing any draft with the same id.
   * @param {Draft} draft
   */
  queue(draft) {
    const { drafts = [] } = this.read();
    const known = drafts.findIndex(({ id }) => id === draft.id);
    if (known < 0) this.#written.add(draft.id);
    drafts[known < 0 ? drafts.length : known] = { ...draft, user: userOf(this.identity) };
    this.write({ drafts });
  }

  /**
   * Records that the page has named its user. If the stored conversation is another user's, it is
   * dropped, and only the drafts written in this page are kept.
   * @param {string} identity
   * @param {Era} era
   */
  name(identity, era) {
    const record = this.#saved.read() ?? {};
    const isTheirs = continues(era, record.era) && (record.user || era.user) === era.user;
    Object.assign(this, { identity, era, knowsUser: true });
    this.#store(isTheirs ? record : { open: record.open, drafts: this.newDrafts });
  }

  /** @param {Saved} record */
  #store(record) {
    this.#saved.write({ ...record, era: this.era });
    return record;
  }
}
