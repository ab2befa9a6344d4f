// How a card words arguments, reads what is typed, and places a problem at its field.
import assert from "node:assert/strict";
import { test } from "node:test";
import de from "../../../widget/pagehand_server/strings/de.json";
import en from "../../../widget/pagehand_server/strings/en.json";
import { placeProblems } from "../../../widget/web/frame/cards/problems.js";
import { wordQuestion } from "../../../widget/web/frame/cards/question.js";
import { kindOf, labelOf } from "../../../widget/web/frame/cards/schema.js";
import { readMoment, readValue } from "../../../widget/web/frame/cards/typed.js";
import { wordValue } from "../../../widget/web/frame/cards/values.js";
import { problemsByField } from "../../../widget/web/page/javascript/validate.js";

process.env.TZ = "America/Chicago";
const GERMAN = { lang: "de", strings: de };
const DAY = { type: "string", format: "date" };
const TIME = { type: "string", format: "date-time" };

test("a label is the title, or else the name made readable", () => {
  const names = ["due_date", "dueDate", "order-id", "deviceIDs", "größe", "_"];
  const labels = ["Due date", "Due date", "Order ID", "Device IDs", "Größe", "_"];
  assert.deepEqual(
    names.map((name) => labelOf(name)),
    labels,
  );
  assert.equal(labelOf("qty", { title: "Quantity" }), "Quantity");
});

for (const [value, schema, text] of [
  [false, { type: "boolean" }, "Nein"],
  [null, {}, "Keine Angabe"],
  ["2027-03-01", { anyOf: [DAY, { type: "null" }] }, "1. März 2027"],
  ["2027-03-01", undefined, "1. März 2027"],
  ["2027-03-01", { type: "string" }, "2027-03-01"],
  ["2027-02-30", DAY, "2027-02-30"],
  ["soon", DAY, "soon"],
  ["2027-03-14T02:30:15", TIME, "14. März 2027 um 2:30:15"],
  ["2027-03-01T16:00:00Z", TIME, "1. März 2027 um 10:00 GMT-6"],
  [12345, { type: "integer" }, "12345"],
  [2, { oneOf: [{ const: 1 }, { const: 2, title: "Hoch" }] }, "Hoch"],
]) {
  test(`${value} as ${JSON.stringify(schema)} reads "${text}"`, () => {
    assert.equal(wordValue(value, schema, {}, GERMAN), text);
  });
}

test("a question says which arguments need not be repeated", () => {
  const args = { to: { day: "2027-03-01" }, ids: [1, 2], names: ["Lee, Bo"], note: "" };
  const parameters = { properties: { to: { properties: { day: DAY } } } };
  const template = "{to.day}; {ids}; {names}; {note}?";
  assert.deepEqual(wordQuestion({ template, parameters }, args, GERMAN), {
    text: "1. März 2027; 1, 2; Lee, Bo; ?",
    said: [["to", "day"], ["ids"]],
  });
});

test("each way to write an optional choice gives the same choices", () => {
  const root = { $defs: { Size: { enum: ["s", "m"] }, Nothing: { enum: [null] } } };
  for (const schema of [
    { type: ["string", "null"], enum: ["s", "m", null] },
    { anyOf: [{ $ref: "#/$defs/Size" }, { type: "null" }] },
    { oneOf: [{ $ref: "#/$defs/Size" }, { $ref: "#/$defs/Nothing" }] },
    { oneOf: [{ const: "s" }, { const: "m" }, { const: null }] },
  ]) {
    const { choices, isNullable } = kindOf(schema, root);
    assert.deepEqual([choices.map(({ value }) => value), isNullable], [["s", "m"], true]);
  }
});

for (const [typed, types, lang, json] of [
  ["03", ["integer"], "en", "3"],
  [" +3 ", ["integer"], "en", "3"],
  ["000", ["integer"], "en", "0"],
  ["-.50", ["number"], "en", "-0.5"],
  ["１２", ["integer"], "ja", "12"],
  ["١٢٫٥", ["number"], "ar", "12.5"],
  ["1,5", ["number"], "de", "1.5"],
  ["1.5", ["number"], "de", "1.5"],
  ["1.500", ["number"], "de", '"1.500"'],
  ["1,500", ["number"], "en", '"1,500"'],
  ["1,5", ["number"], "en", '"1,5"'],
  ["1e999", ["number"], "en", '"1e999"'],
  ["null", ["integer"], "en", '"null"'],
  ["0x10", ["integer"], "en", '"0x10"'],
  ["19.90", ["number", "string"], "en", '"19.90"'],
  ["007", ["integer", "string"], "en", '"007"'],
  ["7", ["integer", "string"], "en", "7"],
  ['{"a": 1}', ["object"], "en", '{"a":1}'],
]) {
  test(`"${typed}" typed for ${types} in ${lang} is ${json}`, () => {
    assert.equal(JSON.stringify(readValue(typed, types, lang)), json);
  });
}

test("a time gets the visitor's offset of that day only if it is to have a zone", () => {
  assert.equal(readMoment("2027-01-05T10:00", false), "2027-01-05T10:00:00");
  assert.equal(readMoment("2027-01-05T10:00", true), "2027-01-05T10:00:00-06:00");
  assert.equal(readMoment("2027-07-05T10:00:30", true), "2027-07-05T10:00:30-05:00");
});

/** Stands in for a form that holds `values`. */
function fieldsOf({ properties, required = [] }, values) {
  return Object.entries(properties).map(([name, given]) => {
    const slot = { name, required: required.includes(name), ...kindOf(given, {}) };
    const inside = slot.schema.properties && fieldsOf(slot.schema, values[name]);
    return [name, { slot, read: () => values[name], parts: inside && (() => inside) }];
  });
}

test("each problem goes to its own field, in a visitor's words", () => {
  const optional = (schema) => ({ anyOf: [schema, { type: "null" }] });
  const to = { type: "object", properties: { city: {}, zip: {} }, required: ["city"] };
  const properties = {
    count: { type: "integer" },
    stars: optional({ type: "integer", maximum: 5 }),
    to: optional(to),
    name: { type: "string", minLength: 1 },
    code: { type: "string" },
  };
  const schema = { type: "object", properties, additionalProperties: false };
  const values = { count: "abc", stars: 6, to: {}, name: "", code: "x" };
  const problems = [...problemsByField(schema, values), { path: "code.str", message: "Unknown." }];
  const placed = placeProblems(problems, fieldsOf(schema, values), en);
  assert.deepEqual(
    Object.fromEntries([...placed].map(([field, text]) => [field?.slot.name, text])),
    {
      count: "Enter a whole number.",
      stars: "Enter 5 or less.",
      city: "Please fill this in.",
      name: "Please fill this in.",
      code: "Unknown.",
    },
  );
});
