import assert from "node:assert/strict";
import { test } from "node:test";
import { retriedCalls } from "../../../widget/web/frame/view/retries.js";

const failed = { id: "a", name: "tool", state: "failed", readOnly: true, reason: "raised" };
const succeeded = { id: "b", name: "tool", state: "succeeded" };
const step = (...calls) => ({ role: "assistant", calls });
const retried = (...messages) => [...retriedCalls(messages)];

test("a read, or a write that never ran, is made good by a later step", () => {
  assert.deepEqual(retried(step(failed), step(succeeded)), ["a"]);
  const refused = { ...failed, readOnly: false, reason: "invalid" };
  assert.deepEqual(retried(step(refused), step(succeeded)), ["a"]);
});

test("any other failure stays one", () => {
  assert.deepEqual(retried(step({ ...failed, readOnly: false }), step(succeeded)), []);
  assert.deepEqual(retried(step(failed, succeeded)), []);
  assert.deepEqual(retried(step(failed), step({ ...succeeded, name: "other" })), []);
  assert.deepEqual(retried(step(failed), { role: "user" }, step(succeeded)), []);
});
