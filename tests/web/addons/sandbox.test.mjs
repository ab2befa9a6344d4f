// What the model is told of the sandbox and of attached files.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { fileName, namesIn } from "../../../widget/web/addons/sandbox/attach/names.js";
import { declaration } from "../../../widget/web/addons/sandbox/declaration.js";

const STRINGS = new URL("../../../widget/pagehand_server/strings/", import.meta.url);

test("a file has the name that a model would type", () => {
  for (const [given, typed] of [
    ["Export 9.05\u202fAM.csv", "Export 9.05 AM.csv"],
    ["\u200eBob’s\u00a0 cafe\u0301 2025–26.csv ", "Bob's café 2025-26.csv"],
    ["売上\u3000一覧.csv", "売上 一覧.csv"],
    [".\u200b.", "_"],
    ["a/b\n.csv", "a_b_.csv"],
  ])
    assert.equal(fileName(given), typed);
});

test("a message's files are found in every language", () => {
  for (const file of readdirSync(STRINGS)) {
    const { attached } = JSON.parse(readFileSync(new URL(file, STRINGS), "utf8"));
    const values = { name: "a (1).csv", type: "text/csv", size: 12 };
    const line = attached.replace(/\{(\w+)\}/g, (_, key) => values[key]);
    assert.deepEqual(namesIn([`Sum it\n${line}`, "Attached: nothing", line], attached), [
      "a (1).csv",
    ]);
  }
});

test("the description names a library only if the site has it", () => {
  const described = (...modules) =>
    declaration({ tools: [], shapes: {}, seconds: 30, modules, files: [] }).description;
  assert.doesNotMatch(described("numpy"), /pandas|frame|matplotlib/i);
  assert.match(described("pandas", "matplotlib"), /a pandas DataFrame[^]*A matplotlib figure/);
});
