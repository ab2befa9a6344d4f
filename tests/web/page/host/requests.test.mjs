// What the host sees of a write's requests: "When a write fails" in docs/guarantees.md.
/* global HTMLFormElement, XMLHttpRequest */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { beforeEach, test } from "node:test";
import {
  fetchForRead,
  mayHaveWritten,
  watched,
  whileWrapped,
} from "../../../../widget/web/page/host/requests.js";

const SITE = "https://site.example";
// The answers to a POST to /api/orders. The SDK's tests use the same ones.
const ANSWERS = JSON.parse(
  readFileSync(new URL("../../../support/refusals.json", import.meta.url)),
);

let answer;
let events;

beforeEach(() => {
  answer = async () => new Response(null);
  events = new EventTarget();
  Object.assign(globalThis, {
    document: { baseURI: `${SITE}/` },
    addEventListener: (type, listener) => events.addEventListener(type, listener),
    removeEventListener: (type, listener) => events.removeEventListener(type, listener),
    fetch: () => answer(),
    XMLHttpRequest: class extends EventTarget {
      open() {}
      send() {}
      getResponseHeader() {}
    },
    HTMLFormElement: class {
      constructor(method) {
        this.getAttribute = () => method;
      }
      submit() {}
    },
    Navigator: class {
      sendBeacon() {}
    },
    WebSocket: class {
      send() {}
    },
  });
});

const post = (send = fetch) => send("/api/orders", { method: "post" });
const wrote = (handler) =>
  watched(async () => {
    await handler();
    return mayHaveWritten();
  });

for (const { status, redirect, json, refused } of ANSWERS) {
  const url = SITE + (redirect ?? "/api/orders");
  const type = json ? "application/json" : "text/html";

  test(`fetch: ${status} with ${type} from ${url}`, async () => {
    const response = new Response(null, { status, headers: { "content-type": type } });
    answer = async () =>
      Object.defineProperties(response, { url: { value: url }, redirected: { value: !!redirect } });
    assert.equal(await wrote(post), !refused);
  });
}

test("a request that is lost or still under way may have happened", async () => {
  answer = () => Promise.reject(new TypeError("Failed to fetch"));
  assert.equal(await wrote(() => assert.rejects(post(), /Failed to fetch/)), true);
  answer = () => new Promise(() => {});
  assert.equal(await wrote(() => void post()), true);
});

test("a refusal does not undo an earlier request", async () => {
  const statuses = [201, 409];
  answer = async () => new Response(null, { status: statuses.shift() });
  assert.equal(await wrote(() => post().then(() => post())), true);
});

test("a GET, a read's POST and an earlier write's POST do not count", async () => {
  await wrote(post);
  assert.equal(await wrote(() => fetch("/api/orders")), false);
  assert.equal(await wrote(() => post(fetchForRead)), false);
});

test("an XMLHttpRequest that is used again keeps its first answer", async () => {
  const request = new XMLHttpRequest();
  const exchange = (method, status) => {
    request.open(method, "/api/orders");
    request.send();
    Object.assign(request, { status, responseURL: `${SITE}/api/orders` });
    request.dispatchEvent(new Event("readystatechange"));
  };
  assert.equal(await wrote(() => exchange("POST", 404)), false);
  assert.equal(await wrote(() => [exchange("POST", 200), exchange("GET", 404)]), true);
});

test("a beacon, a socket and a posted form count", async () => {
  assert.equal(await wrote(() => new Navigator().sendBeacon("/api/orders")), true);
  assert.equal(await wrote(() => new WebSocket().send("order")), true);
  assert.equal(await wrote(() => new HTMLFormElement("POST").submit()), true);
  assert.equal(await wrote(() => new HTMLFormElement(null).submit()), false);
});

test("a form's submission counts unless it is prevented", async () => {
  events.getAttribute = () => "post";
  const submit = () => events.dispatchEvent(new Event("submit", { cancelable: true }));
  assert.equal(await wrote(submit), true);
  const prevented = () => {
    events.addEventListener("submit", (event) => event.preventDefault());
    submit();
  };
  assert.equal(await wrote(prevented), false);
});

test("the page gets its functions back, and keeps one that it set meanwhile", async () => {
  const original = fetch;
  await assert.rejects(watched(() => Promise.reject(new Error("Stopped"))));
  assert.equal(fetch, original);
  const own = () => {};
  await wrote(() => (globalThis.fetch = own));
  assert.equal(fetch, own);
});

test("a fetch that a script imported is seen by a later write", async () => {
  const imported = await whileWrapped(async () => fetch);
  await post(imported);
  assert.equal(mayHaveWritten(), false);
  assert.equal(await wrote(() => post(imported)), true);
});
