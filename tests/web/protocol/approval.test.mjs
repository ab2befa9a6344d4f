import assert from "node:assert/strict";
import { test } from "node:test";
import { marked, needsApproval, upgraded } from "../../../widget/web/protocol/approval.js";
import cases from "../../support/approval.json";

for (const [options, asks] of cases) {
  test(`${JSON.stringify(options)} ${asks ? "asks" : "runs at once"}`, () => {
    assert.equal(needsApproval(options), asks);
    const sent = marked(options);
    assert.equal(needsApproval(upgraded(sent, sent.format)), asks);
  });
}

test("in format 1, false is no confirm, and a question stays", () => {
  for (const format of [1, undefined]) {
    assert.equal(needsApproval(upgraded({ confirm: false }, format)), true);
    assert.equal(needsApproval(upgraded({ confirm: false, readOnly: true }, format)), false);
    assert.equal(upgraded({ confirm: "Sure?" }, format).confirm, "Sure?");
  }
});
