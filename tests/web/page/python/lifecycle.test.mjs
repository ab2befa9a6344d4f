// When Python starts, and who waits for it: docs/start.md.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { beginsAtRest, chatOf, Python } from "../../../../widget/web/page/python/lifecycle.js";

/** A page whose Python has these jobs to do. The test ends each with `finish`. */
function page(t, { jobs = ["scripts"], declared = false, parsed = Promise.resolve() } = {}) {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const chat = { inUse: false, loaded: false, sending: false };
  const started = [];
  const ends = [];
  const begin = (job) => {
    started.push(job);
    return python.within(new Promise((end) => ends.push(end)));
  };
  const runtime = {
    next: () => (jobs.length ? begin(jobs.shift()) : undefined),
    resume: () => begin("retry"),
    busyAt: () => -Infinity,
    fetchRest: t.mock.fn(),
  };
  const python = new Python({ parsed, chat: () => chat, mayHold: async () => declared, runtime });
  const pass = async (ms = 0) => {
    await setImmediate();
    t.mock.timers.tick(ms);
    await setImmediate();
  };
  return {
    python,
    runtime,
    jobs,
    started,
    pass,
    change: (changes) => (Object.assign(chat, changes), python.update(), pass()),
    finish: async () => (await pass(), ends.shift()(), pass()),
  };
}

const isOver = (promise) => Promise.race([promise.then(() => true), setImmediate(false)]);

test("it rests until the chat is in use, and then starts once", async (t) => {
  const { python, started, change, pass, finish } = page(t);
  await change({ loaded: true });
  await pass(60_000);
  assert.deepEqual([python.state, started], ["resting", []]);
  await change({ inUse: true });
  const ready = python.whenReady();
  assert.equal(await isOver(ready), false);
  await finish();
  assert.equal(await isOver(ready), true);
  assert.deepEqual([python.state, started], ["ready", ["scripts"]]);
});

test("even a waiting visitor does not start it before the page's own scripts", async (t) => {
  let parse;
  const { python, started, pass } = page(t, { parsed: new Promise((end) => (parse = end)) });
  python.needed();
  await pass(60_000);
  assert.deepEqual(started, []);
  parse();
  await pass();
  assert.deepEqual(started, ["scripts"]);
});

test("a page with no Python waits for nothing, and may get some later", async (t) => {
  const { python, jobs, started, finish } = page(t, { jobs: [] });
  assert.equal(await isOver(python.needed()), true);
  assert.deepEqual([python.state, python.hasRun], ["unused", false]);
  jobs.push("built-ins");
  assert.equal(await isOver(python.needed()), false);
  await finish();
  assert.deepEqual([python.hasRun, started], [true, ["built-ins"]]);
});

test("it has run only once the built-in tools have followed the scripts", async (t) => {
  const { python, finish } = page(t, { jobs: ["scripts", "built-ins"] });
  const firstRun = python.firstRun();
  python.wake();
  await finish();
  assert.equal(await isOver(firstRun), false);
  await finish();
  assert.equal(await isOver(firstRun), true);
});

const RELEASES = {
  "the frame has been ready for 0.7 s": async ({ change, pass }) => {
    await change({ loaded: true });
    await pass(699);
    return () => pass(1);
  },
  "a message has reached the server": async ({ change, pass }) => {
    await change({ loaded: true, sending: true });
    await pass(2000);
    return () => change({ sending: false });
  },
  "2.5 s have passed": async ({ change, pass }) => {
    await change({ sending: true });
    await pass(2499);
    return () => pass(1);
  },
  "a call needs it": async ({ python, pass }) => {
    python.whenReady();
    await pass();
    return () => (python.needed(), pass());
  },
};
for (const [reason, approach] of Object.entries(RELEASES)) {
  test(`with declarations it holds back until ${reason}`, async (t) => {
    const held = page(t, { declared: true });
    held.python.wake();
    const release = await approach(held);
    assert.deepEqual(held.started, []);
    await release();
    assert.deepEqual(held.started, ["scripts"]);
  });
}

test("nobody waits more than 30 s, and a late start takes the failure back", async (t) => {
  const { python, pass, finish } = page(t);
  const told = [];
  python.watchers.add(() => told.push(python.failures.length));
  const ready = python.whenReady();
  await pass(29_999);
  assert.equal(await isOver(ready), false);
  await pass(1);
  assert.equal(await isOver(ready), true);
  await finish();
  assert.deepEqual(told, [1, 0]);
});

test("the time that packages take does not count", async (t) => {
  const { python, runtime, pass } = page(t);
  runtime.busyAt = () => Infinity;
  python.wake();
  await pass(30_000);
  await pass(30_000);
  assert.deepEqual([python.state, python.failures], ["starting", []]);
});

test("a failed load ends the wait, and a retry is waited for", async (t) => {
  const { python, pass, finish } = page(t);
  const again = t.mock.fn();
  const first = python.whenReady();
  await pass();
  python.giveUp("No network.", again);
  assert.equal(await isOver(first), true);
  python.retry();
  const second = python.whenReady();
  assert.deepEqual([again.mock.callCount(), python.failures, python.hasRun], [1, [], true]);
  await finish();
  assert.equal(await isOver(second), false);
  await finish();
  assert.equal(await isOver(second), true);
});

for (const [called, ms] of [
  [false, 15_000],
  [true, 2000],
]) {
  test(`the rest of the library comes after an idle ${ms} ms`, async (t) => {
    const { python, runtime, pass, finish } = page(t);
    python.wake();
    await finish();
    python.noteActivity({ idle: false, called });
    await pass(60_000);
    python.noteActivity({ idle: true, called: false });
    await pass(ms - 1);
    assert.equal(runtime.fetchRest.mock.callCount(), 0);
    await pass(1);
    assert.equal(runtime.fetchRest.mock.callCount(), 1);
  });
}

const KEYED = { key: "shop" };
const OPEN = { open: true, token: "t" };
for (const [load, rests, { options = KEYED, saved = {}, addOns = [], ...session }] of [
  ["the visitor reaching for the launcher", false, {}],
  ["an inline chat with no conversation", false, { options: { ...KEYED, inline: "here" } }],
  ["an open chat", true, { saved: OPEN }],
  ["an inline conversation", true, { options: { ...KEYED, inline: "x" }, saved: { token: "t" } }],
  ["an open chat with no key", false, { options: {}, saved: OPEN }],
  ["an open chat with the inspector", false, { saved: OPEN, addOns: ["inspector"] }],
  ["an eager chat", false, { options: { ...KEYED, load: "eager" }, saved: OPEN }],
  ["a turn under way", false, { saved: OPEN, isBusy: true }],
  ["a conversation whose user is not named yet", false, { saved: OPEN, era: { user: "7" } }],
  ["a conversation to hand to its user", true, { saved: { token: "t" }, awaitsAdoption: true }],
  ["the same with no key", true, { options: {}, saved: { token: "t" }, awaitsAdoption: true }],
]) {
  test(`it ${rests ? "rests" : "wakes"} after ${load}`, () => {
    const state = { ready: true };
    const core = { options, addOns, state, session: { read: () => saved, era: {}, ...session } };
    assert.equal(!!beginsAtRest(core) && !chatOf(core).inUse, rests);
  });
}
