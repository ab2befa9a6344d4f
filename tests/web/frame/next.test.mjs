// The rules by which the frame picks its next action, each from a state alone.
import assert from "node:assert/strict";
import { test } from "node:test";
import { next } from "../../../widget/web/frame/engine/next.js";
import {
  cardOnShow,
  createState,
  merged,
  statusOf,
} from "../../../widget/web/frame/engine/state.js";

const write = (id, state = "pending") => ({ id, state, readOnly: false, approval: null });
const read = (id, state = "pending") => ({ ...write(id, state), readOnly: true });
const asking = (id) => ({ ...write(id, "awaiting_approval"), approval: {} });
const DRAFT = { drafts: [{ id: "m2", text: "And now?" }] };
const UNSURE = { visitor: { knowsUser: false } };

/** A loaded conversation whose last step has these calls. This frame is the tab "here". */
function stateOf(calls, { owner = "here", turn = "open", ...changes } = {}) {
  const frame = { tab: "here", visitor: { knowsUser: true }, isShown: true };
  const messages = [
    { id: "m1", role: "user", text: "Go" },
    { id: "a1", role: "assistant", text: "", calls },
  ];
  const loaded = { freshness: "current", mayHaveResults: false };
  const snapshot = { id: "c", version: 1, turn, owner, messages };
  return { ...createState(frame, { token: "t" }), ...loaded, snapshot, ...changes };
}

/** All the actions that start before any has ended. */
function started(state) {
  const actions = [];
  for (let action; (action = next(state)); state.tasks.set(action.lane, {})) {
    actions.push(
      ["request", "watch"].includes(action.lane) ? action.kind : `${action.kind} ${action.lane}`,
    );
  }
  return actions;
}

const card = (allowed, call = asking("w")) => ({
  cards: new Map([["w", { id: "w", call, revision: 0, allowed }]]),
});
const PREVIEWED = { ...asking("w"), approval: { preview: true } };
const ELSEWHERE = { owner: "there" };

const RULES = [
  ["a closed turn needs nothing", [], { turn: "closed" }, []],
  ["a message starts a run", [], { turn: "closed", ...DRAFT }, ["run"]],
  ["a step whose calls have ended resumes the model", [write("w", "failed")], {}, ["run"]],
  ["results go before all else", [], { mayHaveResults: true, wish: "stop" }, ["deliver"]],
  ["a page load looks before it acts", [write("w")], { freshness: "unseen" }, ["load"]],
  ["Stop starts no call", [write("w")], { wish: "stop" }, ["stop"]],
  ["a problem holds everything", [write("w")], { problem: "offline", ...DRAFT }, []],
  ["reads run side by side", [read("a"), read("b")], {}, ["claim a", "claim b"]],
  ["writes go one at a time", [write("a"), write("b"), read("c")], {}, ["claim a", "claim c"]],
  ["a write waits behind a card", [asking("w"), write("b")], {}, ["ask w"]],
  ["a card on show is watched", [asking("w"), read("r")], card(), ["claim r", "watch"]],
  ["Allow claims", [asking("w")], card(true), ["claim w"]],
  ["Decline declines", [asking("w")], card(false), ["decline w"]],
  ["an answer covers its own call only", [asking("x"), asking("w")], card(true), ["ask x"]],
  ["the cards of a step show together", [asking("w"), asking("x")], {}, ["ask w", "ask x"]],
  ["a Decline waits for no other", [asking("x"), asking("w")], card(false), ["decline w", "ask x"]],
  [
    "a card gets its preview",
    [PREVIEWED],
    card(undefined, PREVIEWED),
    ["preview preview w 0", "watch"],
  ],
  ["a message over a card starts no call", [asking("w"), read("r")], DRAFT, ["run"]],
  ["a claimed write never starts again", [write("w", "claimed")], {}, ["abandon w"]],
  [
    "a claim whose answer was lost is made again",
    [write("w", "claimed")],
    { unstarted: new Set(["w"]) },
    ["claim w"],
  ],
  ["a claimed read runs again", [read("r", "claimed")], {}, ["claim r"]],
  [
    "a message waits for this tab's write",
    [write("w", "claimed")],
    { ...DRAFT, tasks: new Map([["w", {}]]) },
    [],
  ],
  ["an agent's own call is followed", [{ ...write("w", "claimed"), byAgent: true }], {}, ["run"]],
  ["another tab's calls are only watched", [write("w"), read("r")], ELSEWHERE, ["watch"]],
  ["another tab's step is only watched", [], ELSEWHERE, ["watch"]],
  ["another tab's card shows here", [asking("w")], ELSEWHERE, ["ask w", "watch"]],
  ["and can be allowed here", [asking("w")], { ...ELSEWHERE, ...card(true) }, ["claim w", "watch"]],
  ["Continue takes another tab's turn", [write("w")], { ...ELSEWHERE, wish: "retry" }, ["run"]],
  [
    "a message waits for another tab's write",
    [write("w", "claimed")],
    { ...ELSEWHERE, ...DRAFT },
    ["watch"],
  ],
  ["a conversation that was left starts no call", [write("w"), read("r")], { isShown: false }, []],
  ["but gets its answer", [write("w", "succeeded")], { isShown: false }, ["run"]],
  ["and watches nobody", [], { ...ELSEWHERE, isShown: false }, []],
  ["a page that does not know its user starts no call", [read("r")], UNSURE, []],
  ["nor one that was allowed", [asking("w")], { ...UNSURE, ...card(true) }, []],
  ["and sends no message", [], { ...UNSURE, ...DRAFT, turn: "closed" }, []],
  ["but delivers a result", [], { ...UNSURE, mayHaveResults: true }, ["deliver"]],
];

for (const [rule, calls, changes, expected] of RULES) {
  test(rule, () => assert.deepEqual(started(stateOf(calls, changes)), expected));
}

test("a card shows only while its call waits for this visitor", () => {
  assert.equal(cardOnShow(stateOf([asking("w")], card())).id, "w");
  assert.equal(cardOnShow(stateOf([write("w", "claimed")], card())), undefined);
  for (const changes of [card(true), DRAFT, UNSURE, { wish: "stop" }]) {
    assert.equal(cardOnShow(stateOf([asking("w")], { ...card(), ...changes })), undefined);
  }
});

for (const [status, calls, changes] of [
  ["thinking", [write("w")], {}],
  ["answering", [], { stream: { id: "a2" } }],
  ["idle", [asking("w"), read("r")], card()],
  ["idle", [write("w", "claimed")], { ...ELSEWHERE, ...DRAFT }],
  ["idle", [], { turn: "closed", freshness: "stale" }],
  ["loading", [], { turn: "closed", freshness: "unseen" }],
  ["thinking", [], { turn: "closed", freshness: "unseen", wasBusy: true }],
]) {
  test(`the status is ${status} with ${JSON.stringify(changes)}`, () => {
    const state = stateOf(calls, changes);
    started(state);
    assert.equal(statusOf(state), status);
  });
}

test("news replaces what follows its message, unless it is old or leaves a gap", () => {
  const { snapshot } = stateOf([]);
  const news = { ...snapshot, version: 2, since: "m1", messages: [{ id: "a2" }] };
  assert.deepEqual(merged(snapshot, news).messages, [snapshot.messages[0], { id: "a2" }]);
  assert.equal(merged(snapshot, { ...news, version: 0 }), undefined);
  assert.equal(merged(snapshot, { ...news, since: "m9" }), undefined);
});
