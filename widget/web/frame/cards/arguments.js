/** Draws a call's arguments for the visitor to read: on a card, a receipt or the page's prompt. */

import { element } from "../view/dom.js";
import { isRecord, kindOf, labelOf, schemaOf } from "./schema.js";
import { wordValue } from "./values.js";

// A longer text goes below its label, where it has the card's whole width.
const LONG_TEXT = /\n|.{61}/;

/**
 * Returns an element that is hidden if there is nothing to show.
 * @param {Record<string, unknown>} args
 * @param {any} parameters The tool's schema, if it is known.
 * @param {import("./values.js").Locale} locale
 * @param {string[][]} [said] The paths of the arguments to leave out, since the question has them.
 */
export function drawArguments(args, parameters, locale, said = []) {
  const leftOut = new Set(said.map((path) => JSON.stringify(path)));

  /**
   * Returns nothing if the question says all of the value.
   * @type {(value: unknown, given: any, path: (string | number)[]) => HTMLElement | undefined}
   */
  function draw(value, given, path) {
    if (leftOut.has(JSON.stringify(path))) return;
    const { schema } = kindOf(given, parameters);
    if (Array.isArray(value) && value.length) {
      const items = value.map((item, index) =>
        element("li", {}, draw(item, schemaOf(schema, index), [...path, index]) ?? ""),
      );
      return element(value.some(isRecord) ? "ol" : "ul", {}, ...items);
    }
    if (isRecord(value) && Object.keys(value).length) {
      const rows = Object.entries(value).flatMap(([name, part]) => {
        const inner = schemaOf(schema, name);
        const drawn = draw(part, inner, [...path, name]);
        return drawn ? row(labelOf(name, inner), drawn) : [];
      });
      return rows.length ? element("dl", {}, ...rows) : undefined;
    }
    if (value === "") return element("i", {}, locale.strings.empty);
    const text = wordValue(value, given, parameters, locale);
    return element(value === null ? "i" : "bdi", {}, text);
  }

  const list = Object.keys(args).length ? draw(args, parameters, []) : undefined;
  return element("div", { className: "arguments", hidden: !list }, list ?? "");
}

/** @type {(label: string, value: HTMLElement) => HTMLElement[]} */
function row(label, value) {
  const isWide = value.matches("dl, ol") || LONG_TEXT.test(value.textContent ?? "");
  const className = isWide ? "wide" : "";
  return [element("dt", { className }, label), element("dd", { className }, value)];
}
