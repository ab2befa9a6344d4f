// The rules that bind a preview to its arguments, and those of "Allow all".
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  answerCard,
  changeCard,
  followSnapshot,
  isDangerous,
  isModelsOwn,
  openCard,
  reveal,
  takePreview,
  turnDown,
  wantedPreviews,
  withdrawCards,
} from "../../../widget/web/frame/engine/cards.js";
import { tellsOf } from "../../../widget/web/frame/engine/previews.js";
import { cardsOnShow, createState } from "../../../widget/web/frame/engine/state.js";

const call = (id, approval = { preview: true }) => ({
  id,
  state: "awaiting_approval",
  arguments: { n: 1, to: "Ada" },
  approval,
});
const made = (danger = false) => ({ preview: { question: "Sure?", danger } });
const FILE = { preview: true, files: [{ name: "list", required: true }] };

/** Returns a state with a card for each call, followed by those cards. */
function asking(...calls) {
  const state = createState({ tab: "here", visitor: { knowsUser: true }, isShown: true }, {});
  state.snapshot = { messages: [{ calls }] };
  for (const each of calls) openCard(state, each);
  return [state, ...state.cards.values()];
}

function serverSays(state, id, news) {
  const calls = state.snapshot.messages[0].calls.map((c) => (c.id === id ? { ...c, ...news } : c));
  state.snapshot = { messages: [{ calls }] };
  followSnapshot(state);
}

const arrive = (card, previewed = made()) => takePreview(card, card.revision, previewed);
const allow = (state, card, more) =>
  answerCard(state, card, { allowed: true, seen: card.previewed, ...more });

test("a card waits unseen for its preview, and a slow one can only be declined", () => {
  const [state, card] = asking(call("a"));
  assert.deepEqual(cardsOnShow(state), []);
  reveal(card);
  assert.equal(allow(state, card), false);
  assert.equal(answerCard(state, card, { allowed: false }), true);
  assert.equal(wantedPreviews(state).size, 0);
});

test("an edit drops the preview, and one that was under way is not taken", () => {
  const [state, card] = asking(call("a"));
  arrive(card);
  changeCard(card, { edited: { n: 2 } });
  const [revision, [lane]] = [card.revision, wantedPreviews(state).keys()];
  assert.equal(allow(state, card), false);
  changeCard(card, { edited: { n: 3 } });
  assert.equal(wantedPreviews(state).has(lane), false);
  takePreview(card, revision, made());
  assert.equal(allow(state, card), false);
  arrive(card);
  assert.equal(allow(state, card), true);
});

test("Allow counts only with the preview that is on the card", () => {
  const [state, card] = asking(call("a"));
  const old = made();
  arrive(card, old);
  changeCard(card, { edited: { n: 2 } });
  arrive(card);
  for (const seen of [old, undefined]) assert.equal(allow(state, card, { seen }), false);
});

test("an edit that the tool refuses has no preview, and cannot be allowed", () => {
  const [state, card] = asking(call("a"));
  changeCard(card, { edited: { n: "abc" } });
  arrive(card, { problems: [{ path: "n", keyword: "type" }] });
  assert.equal(allow(state, card), false);
});

test("a card that was allowed changes no more", () => {
  const [state, card] = asking(call("a"));
  arrive(card);
  allow(state, card);
  changeCard(card, { edited: { n: 2 } });
  arrive(card, made(true));
  assert.deepEqual([card.edited, isDangerous(card)], [undefined, false]);
});

test("the same arguments in another order keep the preview, but another type does not", () => {
  const [, card] = asking(call("a"));
  assert.equal(changeCard(card, { edited: { to: "Ada", n: 1 } }), false);
  assert.equal(changeCard(card, { edited: { to: "Ada", n: "1" } }), true);
});

test("a preview waits for its file, and another file gets another preview", () => {
  const [state, card] = asking(call("a", FILE));
  assert.deepEqual([cardsOnShow(state), wantedPreviews(state).size], [[card], 0]);
  assert.equal(allow(state, card), false);
  for (const data of ["one", "two"]) {
    changeCard(card, { files: { list: { name: "list.csv", data } }, lacksFile: false });
    assert.equal(wantedPreviews(state).size, 1);
    arrive(card);
  }
  assert.equal(allow(state, card), true);
});

test("only the model's own arguments can be refused without a card", () => {
  const doubtful = { preview: true, form: { asks: ["n"] } };
  const [, ...cards] = asking(call("a"), call("b"), call("c", FILE), call("d", doubtful));
  changeCard(cards[1], { edited: { n: 2 } });
  assert.deepEqual(cards.map(isModelsOwn), [true, false, false, false]);
});

test("Allow all covers neither danger, a fault, a refusal, a repeat nor a missing preview", () => {
  const calls = [..."abcde"].map((id) => call(id));
  const [state, ...cards] = asking(...calls, call("f", { repeat: true }), call("g", {}));
  [made(), made(true), { fault: "No" }, { refusal: {} }].forEach((p, n) => arrive(cards[n], p));
  reveal(cards[4]);
  const allowed = cards.filter((card) => allow(state, card, { withAll: true }));
  assert.deepEqual(allowed, [cards[0], cards[6]]);
  for (const n of [1, 2, 3, 5]) assert.equal(allow(state, cards[n]), true);
});

for (const [ending, goesOn] of [
  ["succeeded", true],
  ["declined", true],
  ["failed", false],
  ["unknown", false],
  ["expired", false],
]) {
  test(`Allow all ${goesOn ? "goes on" : "stops"} after a write that has ${ending}`, () => {
    const [state, , withAll, byItself] = asking(call("a", {}), call("b", {}), call("c", {}));
    allow(state, withAll, { withAll: true });
    allow(state, byItself);
    serverSays(state, "a", { state: ending });
    assert.deepEqual(cardsOnShow(state), goesOn ? [] : [withAll]);
  });
}

test("a failure before Allow all was pressed does not stop it", () => {
  const [state, , card] = asking(call("a", {}), call("b", {}));
  serverSays(state, "a", { state: "failed" });
  allow(state, card, { withAll: true });
  followSnapshot(state);
  assert.equal(card.allowed, true);
});

test("Allow all stops when the server turns an edit down", () => {
  const [state, ...cards] = asking(call("a", {}), call("b", {}));
  for (const card of cards) allow(state, card, { withAll: true });
  turnDown(state, cards[0], "n is too small");
  assert.deepEqual(cardsOnShow(state), cards);
});

test("a waiting Allow ends when its call turns out to be a repeat, or the visitor moves on", () => {
  const [state, , card] = asking(call("a", {}), call("b", {}));
  allow(state, card);
  serverSays(state, "b", { approval: { repeat: true } });
  assert.equal(card.allowed, undefined);
  allow(state, card);
  withdrawCards(state);
  assert.equal(state.cards.size, 0);
});

test("a receipt is shown only for the choice and the arguments that the server has", () => {
  const receipt = { allowed: true, arguments: { n: 1, to: "Ada" } };
  assert.equal(tellsOf(receipt, { allowed: true, arguments: { to: "Ada", n: 1 } }), true);
  assert.equal(tellsOf(receipt, { allowed: true, arguments: { to: "Ada", n: 2 } }), false);
  assert.equal(tellsOf(receipt, { ...receipt, allowed: false }), false);
});
