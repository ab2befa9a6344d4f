// The tests can import what the web code imports.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");

test("a JSON file exports each of its keys, and all of them as the default", async () => {
  const path = "../../sdk/pagehand/_contract/rules.json";
  const rules = JSON.parse(read(path));
  const imported = await import(path);
  assert.deepEqual(imported.default, rules);
  assert.deepEqual(imported.errors, rules.errors);
});

test("a style sheet exports its text", async () => {
  const path = "../../widget/web/loader/launcher.css";
  assert.equal((await import(path)).default, read(path));
});
