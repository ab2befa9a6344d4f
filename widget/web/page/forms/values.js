/** Turns an argument into a value that its field can hold, and a field's value into JSON. */

import { SHAPES, shorten } from "./schema.js";

/**
 * @typedef {import("./controls.js").Field} Field
 * @typedef {import("./controls.js").Choice} Choice
 * @typedef {import("./controls.js").Value} Value
 */

const HINTS = 8;
const HINT_CHARS = 80;

/** An argument that its field cannot take. The message says why, for the model. */
export class Unfit extends Error {}

/**
 * Resolves to what a field must hold for this argument, or rejects with `Unfit`.
 * @type {(field: Field, given: unknown, signal: AbortSignal) => Promise<Value>}
 */
export async function toValue(field, given, signal) {
  if (field.kind === "switch") {
    if (typeof given !== "boolean") throw new Unfit("It takes true or false.");
    return given;
  }
  if (field.kind === "text") return asTyped(field, toText(given));
  const list = field.multiple && Array.isArray(given) ? given : [given];
  /** @type {Map<string, Choice>} */
  const chosen = new Map();
  const offered = field.choices?.();
  for (const text of list.map(toText)) {
    const isClearing = !text && !offered?.some(({ value }) => value === "");
    if (isClearing) continue;
    const choice = offered ? pick(offered, text) : await lookUp(field, text, signal);
    chosen.set(choice.value, choice);
  }
  return [...chosen.values()];
}

/**
 * A field's value as the model is told it. A choice comes with its text, if that says more.
 * @type {(field: Field, value: Value) => unknown}
 */
export function toJson({ multiple }, value) {
  if (!Array.isArray(value)) return value;
  const choices = value.map((choice) =>
    choice.value && choice.text && choice.text !== choice.value ? choice : choice.value,
  );
  return multiple ? choices : (choices[0] ?? "");
}

/** @param {unknown} given */
function toText(given) {
  if (typeof given === "string") return given;
  // A number that is too long for JavaScript arrives as raw JSON, which keeps its digits.
  const json = JSON.stringify(given);
  if (/^[[{]/.test(json)) throw new Unfit("It takes one value, not a list or an object.");
  return json;
}

/**
 * Returns the text as the control would hold it. A copy of the control is tried first, because a
 * browser silently drops a date or a number that it cannot read.
 * @type {(field: Field, text: string) => string}
 */
function asTyped({ controls: [control] }, text) {
  const copy = /** @type {HTMLInputElement} */ (control.cloneNode());
  copy.value = text;
  const { type, value, minLength, maxLength } = copy;
  const isColor = type === "color" && /^#[\da-f]{6}$/i.test(text);
  if ((text.trim() && !value) || (type === "color" && !isColor)) {
    throw new Unfit(`It takes ${SHAPES[type] ? `a value as ${SHAPES[type]}` : "a number"}.`);
  }
  if (type === "range" && Number(value) !== Number(text)) {
    throw new Unfit(`The slider does not stop there. The nearest value is ${value}.`);
  }
  // A browser checks a length only after a real key, so it has no message for these two.
  if (maxLength >= 0 && value.length > maxLength) {
    throw new Unfit(`It takes at most ${maxLength} characters, and got ${value.length}.`);
  }
  if (value && value.length < minLength) {
    throw new Unfit(`It takes at least ${minLength} characters, and got ${value.length}.`);
  }
  return value;
}

/** @param {string} text */
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().trim();

/**
 * The choices that have this value, or else this text.
 * @type {(choices: Choice[], text: string) => Choice[]}
 */
function matching(choices, text) {
  const byValue = choices.find(({ value }) => value === text);
  if (byValue) return [byValue];
  const wanted = folded(text);
  return choices.filter((choice) => [choice.text, choice.value].map(folded).includes(wanted));
}

/** @type {(choices: Choice[], text: string) => Choice} */
function pick(choices, text) {
  const found = matching(choices, text);
  if (found.length === 1) return found[0];
  const words = folded(text).split(/\s+/);
  /** @param {Choice} choice */
  const shared = (choice) => words.filter((word) => folded(choice.text).includes(word)).length;
  const scored = choices.map((choice) => ({ choice, score: shared(choice) }));
  const near = scored.filter(({ score }) => score).sort((a, b) => b.score - a.score);
  const others = choices.length <= HINTS ? choices : near.map(({ choice }) => choice);
  throw undecided(text, found, others);
}

/**
 * The choices that a search has offered the model for each control. A search cannot find a choice
 * by its value, so they are kept for the model's next call.
 * @type {WeakMap<Element, Choice[]>}
 */
const searched = new WeakMap();

/** @type {(field: Field, text: string, signal: AbortSignal) => Promise<Choice>} */
async function lookUp(field, text, signal) {
  const [control] = field.controls;
  const known = [.../** @type {Choice[]} */ (field.read()), ...(searched.get(control) ?? [])];
  const byValue = known.find(({ value }) => value === text);
  if (byValue) return byValue;
  const results = await field.search?.(text, signal).catch((error) => {
    throw new Unfit(`Its choices could not be fetched: ${error.message}.`);
  });
  searched.set(control, [...known, ...(results ?? [])]);
  const found = matching(results ?? [], text);
  if (found.length === 1) return found[0];
  // The only result for some words is what the visitor would pick. A number may be another's key.
  if (results?.length === 1 && !/^\d+$/.test(text)) return results[0];
  throw undecided(text, found, results ?? []);
}

/** @type {(text: string, found: Choice[], others: Choice[]) => Unfit} */
function undecided(text, found, others) {
  const problem = found.length ? "Several choices are called" : "No choice is exactly";
  const hints = found.length ? found : others;
  const pairs = hints
    .slice(0, HINTS)
    .map((choice) => `${JSON.stringify(choice.value)} = ${shorten(choice.text, HINT_CHARS)}`);
  const more = hints.length > HINTS ? "; and more" : "";
  const advice = pairs.length ? ` Give one of these values: ${pairs.join("; ")}${more}.` : "";
  return new Unfit(`${problem} ${JSON.stringify(shorten(text, HINT_CHARS))}.${advice}`);
}
