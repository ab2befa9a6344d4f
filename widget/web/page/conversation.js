/** What a page may show and change of the tab's conversation, once it has a frame. */

import { userOf } from "../protocol/identity.js";

/** @typedef {import("../loader/session.js").Session} Session */

/**
 * Whether the tab's conversation belongs to a signed-in user whom this page has not named.
 * @param {Session} session
 */
export function isHidden(session) {
  const { user } = session.read();
  return !!user && user !== userOf(session.identity);
}

/**
 * Returns what this page may show of the tab's conversation.
 * @param {Session} session
 */
export function conversationOf(session) {
  const { token, user, busy, drafts = [] } = session.read();
  const own = drafts.filter((draft) => !draft.user || draft.user === userOf(session.identity));
  return { ...(isHidden(session) ? {} : { token, user, busy }), drafts: own };
}

/**
 * Removes the draft with this id.
 * @type {(session: Session, id: string) => void}
 */
export function dequeue(session, id) {
  session.write({ drafts: session.read().drafts?.filter((draft) => draft.id !== id) });
}
