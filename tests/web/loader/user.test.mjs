// Who the visitor is, as pages of one browser load, name users and sign out.
import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { conversationOf } from "../../../widget/web/page/conversation.js";
import { sharedWatch } from "../../../widget/web/loader/era.js";
import { User } from "../../../widget/web/loader/user.js";

const tokenOf = (sub, serial = 0) => `head.${btoa(JSON.stringify({ sub, serial }))}.signature`;
const [ANN, BOB] = [tokenOf("ann"), tokenOf("bob")];
const DRAFT = { id: "m1", text: "Private" };

let erasEnded;
beforeEach(() => {
  const items = new Map();
  globalThis.window = globalThis;
  globalThis.localStorage = { getItem: (key) => items.get(key), setItem: items.set.bind(items) };
  erasEnded = 0;
});

/** A tab's storage. */
function newTab() {
  let json;
  return {
    read: () => json && JSON.parse(json),
    write: (record) => (json = JSON.stringify(record)),
  };
}

function load(tab, token, isCached) {
  const user = new User(tab, { eraEnded: () => erasEnded++, changed() {} });
  if (token) user.identify(token, isCached);
  return user;
}

function chatting(tab, token, name = "") {
  const user = load(tab, token);
  user.session.write({ token: "secret", user: name, open: true });
  return user;
}

test("a conversation outlives a page load, and a renewed token", () => {
  const tab = newTab();
  chatting(tab, ANN, "ann");
  const user = load(tab, ANN);
  const { session } = user;
  user.identify(tokenOf("ann", 1));
  assert.equal(user.session, session);
  assert.equal(conversationOf(session).token, "secret");
  assert.equal(session.awaitsAdoption, false);
});

test("an anonymous conversation becomes the first user's, and not the second's", () => {
  const tab = newTab();
  chatting(tab);
  const { session } = load(tab, ANN);
  assert.deepEqual([conversationOf(session).token, session.awaitsAdoption], ["secret", true]);
  assert.equal(conversationOf(load(tab, BOB).session).token, undefined);
});

test("a page that names nobody hides a user's conversation until it names them", () => {
  const tab = newTab();
  chatting(tab, ANN, "ann").session.queue(DRAFT);
  const user = load(tab);
  assert.deepEqual(conversationOf(user.session), { drafts: [] });
  assert.equal(user.session.knowsUser, true);
  user.identify(ANN);
  assert.equal(conversationOf(user.session).token, "secret");
  assert.equal(conversationOf(user.session).drafts.length, 1);
});

for (const [change, act] of Object.entries({
  "another user": (user) => user.identify(BOB),
  "identify(null)": (user) => user.identify(undefined),
  "reset()": (user) => user.reset(),
  "another user in another tab": () => load(newTab(), BOB),
  "reset() in another tab": () => load(newTab()).reset(),
})) {
  test(`${change} ends the session, which then reads and writes nothing`, () => {
    const tab = newTab();
    const user = chatting(tab, ANN, "ann");
    const { session } = user;
    act(user);
    // No event has told the page: the session finds out as it is used.
    session.write({ token: "secret" });
    session.queue(DRAFT);
    assert.equal(session.signal.aborted, true);
    assert.deepEqual(session.read(), {});
    assert.deepEqual(Object.keys(tab.read()), ["open", "era"]);
    assert.equal(erasEnded, 1);
  });
}

for (const [before, token] of [
  ["another user's", ANN],
  ["anonymous", undefined],
]) {
  test(`a page that was ${before} does not know who signed in elsewhere, until it is told`, () => {
    const user = load(newTab(), token);
    load(newTab(), BOB);
    assert.equal(user.session.knowsUser, false);
    user.identify(BOB);
    assert.equal(user.session.knowsUser, true);
  });
}

test("after a sign-out elsewhere a page knows that it is nobody's, and stays so", () => {
  const user = load(newTab(), ANN);
  load(newTab()).reset();
  user.identify(ANN);
  assert.deepEqual([user.session.knowsUser, user.session.identity], [true, undefined]);
  user.identify(tokenOf("ann", 1));
  assert.equal(user.session.era.user, "ann");
});

test("a page from the cache cannot name the earlier user, or end the next one's chat", () => {
  load(newTab(), ANN);
  const bobs = chatting(newTab(), BOB, "bob").session;
  const { session } = load(newTab(), ANN, true);
  assert.deepEqual([session.identity, session.knowsUser], [undefined, false]);
  assert.equal(conversationOf(bobs).token, "secret");
});

test("what is written before a page names the next user is theirs, and nothing else is", () => {
  const tab = newTab();
  chatting(tab, ANN, "ann").session.queue(DRAFT);
  const user = load(tab);
  const { session } = user;
  session.queue({ id: "m2", text: "For Bob" });
  user.identify(BOB);
  assert.equal(user.session, session);
  assert.deepEqual(session.read().drafts, [{ id: "m2", text: "For Bob", user: "" }]);
  assert.equal(session.read().token, undefined);
});

test("an earlier page's anonymous draft is not the next user's", () => {
  const tab = newTab();
  load(tab, ANN);
  load(tab).session.queue(DRAFT);
  assert.deepEqual(conversationOf(load(tab, BOB).session).drafts, []);
});

test("an empty data-identity signs a user out, but not from a page of the cache", () => {
  const tab = newTab();
  chatting(tab, ANN, "ann");
  load(tab).nameNobody(true);
  assert.equal(conversationOf(load(tab, ANN).session).token, "secret");
  load(tab).nameNobody(false);
  assert.equal(conversationOf(load(tab, ANN).session).token, undefined);
});

test("an empty data-identity leaves an anonymous conversation alone", () => {
  const tab = newTab();
  chatting(tab);
  load(tab).nameNobody(false);
  assert.equal(conversationOf(load(tab).session).token, "secret");
});

test("the end of a watch ends the conversations under it, and no others", () => {
  sharedWatch.write({ id: "watch" });
  const [watched, other] = [chatting(newTab()), chatting(newTab())];
  const { session } = watched;
  session.write({ watched: "watch", drafts: [{ ...DRAFT, tab: "frame" }] });
  assert.equal(session.signal.aborted, false);
  sharedWatch.write({ sign: "form" });
  assert.equal(session.signal.aborted, true);
  assert.deepEqual(conversationOf(watched.session).drafts, []);
  assert.deepEqual(watched.session.read().ended, { token: "secret", sign: "form" });
  assert.equal(conversationOf(watched.session).token, undefined);
  assert.equal(conversationOf(other.session).token, "secret");
});
