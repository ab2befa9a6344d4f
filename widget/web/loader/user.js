/**
 * Decides who the visitor is, from what the page says and what other tabs have said. Nothing else
 * does: a change of user ends the session here, and begins another.
 * docs/guarantees.md has the rules.
 */

import { newId } from "../protocol/id.js";
import { userOf } from "../protocol/identity.js";
import { continues, sharedEra, sharedWatch } from "./era.js";
import { Session } from "./session.js";

/** @typedef {import("../protocol/types.js").Era} Era */

export class User {
  #session;
  /** @type {Session[]} Those that another tab has ended. Their tokens are out of date. */
  #overtaken = [];
  #saved;
  #watcher;

  /**
   * @param {ReturnType<typeof import("./saved.js").createSaved>} saved
   * @param {object} watcher
   * @param {() => void} watcher.eraEnded This tab has ended the era, for all tabs.
   * @param {(replaced: boolean) => void} watcher.changed The session has news, or is a new one.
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
      // The anonymous visitor has signed in there. Their chat goes on once this page names them.
      Object.assign(session, { era, knowsUser: false });
      this.#watcher.changed(false);
    }
    const { watched, token, id, open } = this.#saved.read() ?? {};
    const watch = sharedWatch.read();
    if (!watched || watched === watch.id) return;
    const { identity, source, knowsUser, newDrafts } = this.#session;
    // A message that this page wrote before its frame came was never part of that conversation.
    const drafts = newDrafts?.filter(({ tab }) => !tab);
    this.#saved.write({ open, era, drafts, ended: { token, id, sign: watch.sign } });
    this.#replace(era, { identity, source, knowsUser });
  };

  /**
   * @param {string | undefined} token None is a sign-out, if this page has named someone.
   * @param {boolean} [isCached] Whether it is part of a page that Back took from the cache.
   */
  identify(token, isCached) {
    const { session } = this;
    const { era } = session;
    if (!token) return session.identity && this.#begin({}, { source: session.source });
    const user = userOf(token);
    if (era.user === user) return this.#name(token, era);
    // What the site's function returns is always fresh.
    const isStale = !session.source && ((isCached && era.id) || this.#isOvertaken(token));
    if (isStale) return this.#refuse(!isCached);
    if (!era.user) return this.#name(token, { id: era.id, user });
    // A page that has shown nothing of the last user keeps its frame, and what is being typed.
    if (!session.isBlank) return this.#begin({ user }, { identity: token, source: session.source });
    this.#watcher.eraEnded();
    this.#name(token, { id: newId(), user });
  }

  /** @param {boolean} isCached The page has an empty `data-identity`: nobody is signed in. */
  nameNobody(isCached) {
    if (isCached) this.#refuse(false);
    else if (this.session.era.user || this.session.read().user) this.reset();
  }

  /** A sign-out. */
  reset() {
    this.#begin({});
  }

  /**
   * What the page says of its user dates from before the last change of user.
   * @param {boolean} isInsistent Whether a script gave it just now, as it may after a new sign-in.
   */
  #refuse(isInsistent) {
    const session = this.#session;
    if (!session.era.user) return;
    // The login may be either user's now, so the other tabs must not go on as theirs.
    if (isInsistent) return this.#begin({}, { knowsUser: false });
    session.knowsUser = !!session.identity;
    this.#watcher.changed(false);
  }

  /** @param {string} token */
  #isOvertaken(token) {
    return this.#overtaken.some(({ identity, era }) =>
      identity ? token === identity : userOf(token) === era.user,
    );
  }

  /** @type {(token: string, era: Era) => void} The session goes on, as this user's. */
  #name(token, era) {
    this.#session.name(token, era);
    sharedEra.write(era);
    this.#watcher.changed(false);
  }

  /** @type {(era: Era, given?: Partial<Session>) => void} A new era begins, in all tabs. */
  #begin({ user }, given) {
    const era = { id: newId(), user };
    this.#watcher.eraEnded();
    sharedEra.write(era);
    this.#replace(era, given);
  }

  /** @type {(era: Era, given?: Partial<Session>) => void} */
  #replace(era, given) {
    const ended = this.#session;
    this.#session = Object.assign(new Session(era, this.#saved, this.catchUp), given);
    // Writing removes what the tab has stored of the last visitor.
    this.#session.write({});
    ended.end();
    this.#watcher.changed(true);
  }
}
