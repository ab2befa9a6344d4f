/**
 * Shortens a result to valid JSON within a limit, saying what was left out.
 * `sdk/pagehand/_contract/truncate.py` explains the steps; a test compares the two.
 */

const MIN_LIMIT = 100;
const MAX_SHORTENED_FIELDS = 3;

/**
 * Returns the JSON of `value`, shortened to at most `limit` characters.
 * @param {unknown} value JSON data.
 * @param {number} limit
 */
export function truncate(value, limit) {
  return JSON.stringify(fit(value, Math.max(limit, MIN_LIMIT)));
}

/**
 * The length of a value's JSON as Python counts it, where an emoji is one character.
 * @param {unknown} value
 */
function size(value) {
  return JSON.stringify(value).replace(/[\ud800-\udbff]/g, "").length;
}

/** @type {(leftOut: number, total: number, noun: string) => {truncated: string}} */
const note = (leftOut, total, noun) => ({ truncated: `${leftOut} of ${total} ${noun} left out` });

/** @type {(value: any, room: number) => unknown} */
function fit(value, room) {
  if (size(value) <= room) return value;
  if (Array.isArray(value)) return fitList(value, room);
  if (typeof value === "string") return fitText([...value], room);
  return shortenLargeFields(value, room) ?? keepLeadingFields(value, room);
}

/** @type {(characters: string[], room: number) => string} */
function fitText(characters, room) {
  /** @param {number} length */
  const cut = (length) =>
    characters.slice(0, length).join("") +
    `… [truncated: ${characters.length - length} characters left out]`;
  let [fits, tooLong] = [0, Math.min(characters.length, room)];
  while (tooLong - fits > 1) {
    const middle = (fits + tooLong) >> 1;
    if (size(cut(middle)) <= room) fits = middle;
    else tooLong = middle;
  }
  return cut(fits);
}

/** @type {(items: unknown[], room: number) => unknown[]} */
function fitList(items, room) {
  const total = items.length;
  room -= size([note(total, total, "items")]);
  const kept = [];
  for (const item of items) {
    const cost = size(item) + 1;
    if (cost > room) {
      if (!kept.length && room > MIN_LIMIT) kept.push(fit(item, room - 1));
      break;
    }
    kept.push(item);
    room -= cost;
  }
  return kept.length < total ? [...kept, note(total - kept.length, total, "items")] : kept;
}

/**
 * Shortens an object's few large fields and keeps the rest whole. Returns undefined if that cannot
 * make the object fit.
 * @type {(fields: object, room: number) => object | undefined}
 */
function shortenLargeFields(fields, room) {
  const large = Object.entries(fields)
    .map(([key, value]) => ({ key, value, length: size(value) }))
    .filter(({ length }) => length * 4 > room)
    .sort((a, b) => a.length - b.length);
  room -= large.reduce((rest, { length }) => rest - length, size(fields));
  if (!large.length || large.length > MAX_SHORTENED_FIELDS) return;
  if (room < MIN_LIMIT * large.length) return;
  large.forEach(({ key, value }, done) => {
    const shortened = fit(value, Math.floor(room / (large.length - done)));
    fields = { ...fields, [key]: shortened };
    room -= size(shortened);
  });
  return fields;
}

/**
 * Keeps as many of an object's first fields as fit.
 * @type {(fields: object, room: number) => object}
 */
function keepLeadingFields(fields, room) {
  const total = Object.keys(fields).length;
  room -= size(note(total, total, "fields"));
  const kept = [];
  for (const [key, value] of Object.entries(fields)) {
    if (key === "truncated") continue;
    room -= size(key) + 2;
    if (size(value) > room) {
      if (!kept.length && room >= MIN_LIMIT) kept.push([key, fit(value, room)]);
      break;
    }
    kept.push([key, value]);
    room -= size(value);
  }
  return { ...Object.fromEntries(kept), ...note(total - kept.length, total, "fields") };
}
