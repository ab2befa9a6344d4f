/** Words an argument's value in the visitor's language. */

import { isRecord, kindOf, labelOf, schemaOf } from "./schema.js";

/**
 * @typedef {object} Locale
 * @property {string} lang
 * @property {Record<"true" | "false" | "none" | "empty" | "confirm", string>} strings
 */

/** Captures the day, the time of day and the zone of a date, or of a date with a time. */
export const MOMENT =
  /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[-+]\d\d:\d\d)?)?$/i;

/** @param {unknown} value */
export const asText = (value) =>
  typeof value === "string" ? value : (JSON.stringify(value) ?? "");

/**
 * Returns a value as text, with a list's items or an object's fields in a row.
 * @param {unknown} value
 * @param {any} given The value's schema, if it is known.
 * @param {any} root The tool's schema.
 * @param {Locale} locale
 * @returns {string}
 */
export function wordValue(value, given, root, locale) {
  const { schema, types, choices } = kindOf(given, root);
  const { strings } = locale;
  /** @type {(part: unknown, key: string | number) => string} */
  const wordPart = (part, key) => wordValue(part, schemaOf(schema, key), root, locale);
  if (Array.isArray(value)) return value.map(wordPart).join(", ") || strings.none;
  if (isRecord(value)) {
    const fields = Object.entries(value).map(
      ([name, part]) => `${labelOf(name, schemaOf(schema, name))}: ${wordPart(part, name)}`,
    );
    return fields.join(", ") || strings.none;
  }
  const title = choices?.find((choice) => choice.value === value)?.title;
  if (title) return title;
  if (value === null) return strings.none;
  if (typeof value === "boolean") return value ? strings.true : strings.false;
  // Text that only looks like a date, such as a version, is left alone if the schema knows better.
  const mayBeDate = /^date(-time)?$/.test(schema.format) || !(types.length || choices);
  // A number is not grouped or rounded, because it may be an id.
  return (mayBeDate && wordMoment(asText(value), locale.lang)) || asText(value);
}

/**
 * Words a date, or a date with a time. A time with a zone is given in the visitor's zone, which is
 * named. A time without one is given as it stands.
 * @type {(text: string, lang: string) => string | undefined}
 */
function wordMoment(text, lang) {
  const [, day, time, zone] = MOMENT.exec(text) ?? [];
  const moment = new Date(`${day}T${time ?? "00:00"}${zone?.toUpperCase() ?? "Z"}`);
  // JavaScript reads 30 February as a day in March, which is not what the handler would get.
  if (Number.isNaN(+moment) || !new Date(day).toJSON()?.startsWith(day)) return;
  /** @type {Intl.DateTimeFormatOptions} */
  const style = {
    year: "numeric",
    month: "long",
    day: "numeric",
    ...(time && { hour: "numeric", minute: "2-digit" }),
    ...(moment.getUTCSeconds() && { second: "2-digit" }),
    ...(zone ? { timeZoneName: "short" } : { timeZone: "UTC" }),
  };
  return moment.toLocaleString(validTag(lang), style);
}

/**
 * A page may give any text as its language. Intl throws for one that is no language tag.
 * @param {string} lang
 */
export function validTag(lang) {
  try {
    return Intl.getCanonicalLocales(lang)[0];
  } catch {
    return "en";
  }
}
