/**
 * Decides who the visitor is, from what this page and other tabs have said. This is the only code
 * that ends a session and begins another at a change of user. docs/guarantees.md has the rules.
 */

import { newId } from "../protocol/id.js";
import { userOf } from "../protocol/identity.js";
import { continues, sharedEra, sharedWatch } from "./era.js";
import { Session } from "./session.js";

/** @typedef {import("../protocol/types.js").Era} Era */

/** Owns the current session, and replaces it when the user changes. */
export class User {
  #session;
  /**
   * The sessions that ended because another tab changed the user. Their identity tokens are out of
   * date.
   * @type {Session[]}
   */
  #overtaken = [];
  #saved;
  #watcher;

  /**
   * @param {ReturnType<typeof import("./saved.js").createSaved>} saved
   * @param {object} watcher
   * @param {() => void} watcher.eraEnded Called when this tab ends the era for all tabs.
   * @param {(replaced: boolean) => void} watcher.changed Called when the session has changed, or
   *   has been replaced by a new one.
   */
  constructor(saved, watcher) {
    this.#saved = saved;
    this.#watcher = watcher;
    this.#session = new Session(sharedEra.read(), saved, this.catchUp);
  }

  get session() {
    this.catchUp();
    return this.#session;
  }

  /** Follows what another tab has said of the user, and any sign that the login has changed. */
  catchUp = () => {
    const era = sharedEra.read();
    const session = this.#session;
    if (!continues(era, session.era)) {
      this.#overtaken.push(session);
      this.#replace(era, { knowsUser: !era.user });
    } else if (era.user && !session.era.user) {
      // The anonymous visitor has signed in, in another tab. Their chat pauses until this page
      // names them too.
      Object.assign(session, { era, knowsUser: false });
      this.#watcher.changed(false);
    }
    const { watched, token, id, open } = this.#saved.read() ?? {};
    const watch = sharedWatch.read();
    if (!watched || watched === watch.id) return;
    const { identity, source, knowsUser, newDrafts } = this.#session;
    // The watch has ended, and the conversation with it. Keep only the drafts that this page wrote
    // before its frame loaded, since those were never part of that conversation.
    const drafts = newDrafts?.filter(({ tab }) => !tab);
    this.#saved.write({ open, era, drafts, ended: { token, id, sign: watch.sign } });
    this.#replace(era, { identity, source, knowsUser });
  };

  /**
   * Handles an identity token that the page has given.
   * @param {string | undefined} token No token means a sign-out, if this page had named a user.
   * @param {boolean} [isCached] Whether the token is part of a page that Back took from the cache.
   */
  identify(token, isCached) {
    const { session } = this;
    const { era } = session;
    if (!token) return session.identity && this.#begin({}, { source: session.source });
    const user = userOf(token);
    if (era.user === user) return this.#name(token, era);
    // A token in the page may date from before a change of user. A token from the site's function
    // is always fresh.
    const isStale = !session.source && ((isCached && era.id) || this.#isOvertaken(token));
    if (isStale) return this.#refuse(!isCached);
    if (!era.user) return this.#name(token, { id: era.id, user });
    // The user has changed. If this page has shown nothing of the previous user, it keeps its
    // frame, so that the visitor does not lose what they are typing.
    if (!session.isBlank) return this.#begin({ user }, { identity: token, source: session.source });
    this.#watcher.eraEnded();
    this.#name(token, { id: newId(), user });
  }

  /**
   * Handles an empty `data-identity`, by which the page says that nobody is signed in.
   * @param {boolean} isCached Whether Back took the page from the cache, so that it may be out of
   *   date.
   */
  nameNobody(isCached) {
    if (isCached) this.#refuse(false);
    else if (this.session.era.user || this.session.read().user) this.reset();
  }

  /** Handles a sign-out: ends the era in all tabs. */
  reset() {
    this.#begin({});
  }

  /**
   * Ignores what the page says of its user, because that dates from before the last change of user.
   * @param {boolean} isInsistent Whether a script has just given the old token, and it is not
   *   merely part of a cached page. The earlier user may then really have signed in again.
   */
  #refuse(isInsistent) {
    const session = this.#session;
    if (!session.era.user) return;
    // The browser's login may now be either user's, so end the era: no tab may go on as the later
    // user.
    if (isInsistent) return this.#begin({}, { knowsUser: false });
    session.knowsUser = !!session.identity;
    this.#watcher.changed(false);
  }

  /**
   * Whether a token belongs to a session that another tab has ended.
   * @param {string} token
   */
  #isOvertaken(token) {
    return this.#overtaken.some(({ identity, era }) =>
      identity ? token === identity : userOf(token) === era.user,
    );
  }

  /**
   * Keeps the current session, and makes it this user's.
   * @type {(token: string, era: Era) => void}
   */
  #name(token, era) {
    this.#session.name(token, era);
    sharedEra.write(era);
    this.#watcher.changed(false);
  }

  /**
   * Begins a new era in all tabs, and a new session in this one.
   * @type {(era: Era, given?: Partial<Session>) => void}
   */
  #begin({ user }, given) {
    const era = { id: newId(), user };
    this.#watcher.eraEnded();
    sharedEra.write(era);
    this.#replace(era, given);
  }

  /**
   * Ends the current session, and starts one with the `given` fields.
   * @type {(era: Era, given?: Partial<Session>) => void}
   */
  #replace(era, given) {
    const ended = this.#session;
    this.#session = Object.assign(new Session(era, this.#saved, this.catchUp), given);
    // Writing removes what the tab has stored of the last visitor.
    this.#session.write({});
    ended.end();
    this.#watcher.changed(true);
  }
}
