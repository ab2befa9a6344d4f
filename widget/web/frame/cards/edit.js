/** edit.js: a card's arguments as a form. Fetched on first use. */

import { newId } from "../../protocol/id.js";
import { element } from "../view/dom.js";
import css from "./edit.css";
import { createFields, firstControl } from "./fields.js";
import { placeProblems } from "./problems.js";
import { scrollUpTo } from "./scroll.js";

const sheet = new CSSStyleSheet();
sheet.replaceSync(css);
document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];

/**
 * @param {import("../../protocol/types.js").Form} form
 * @param {Record<string, unknown>} values
 * @param {typeof import("./strings.js").strings} strings
 */
export function createEditor({ parameters, asks }, values, strings) {
  const { fields, read } = createFields(parameters, values, {
    note: ({ schema }) => (typeof schema.description === "string" ? schema.description : ""),
    lang: document.documentElement.lang,
    words: { add: strings.add, remove: strings.remove, yes: strings.true, no: strings.false },
  });
  const doubtful = asks.flatMap((name) => fields.get(name)?.node ?? []);
  for (const field of doubtful) field.classList.add("doubtful");
  const node = element("div", { className: "fields" }, ...[...fields.values()].map((f) => f.node));

  return {
    node,
    read,
    focus: () => firstControl(doubtful[0] ?? node)?.focus(),

    /** A half-filled date picker reads as empty, so the browser must point it out. */
    isComplete: () =>
      [...node.querySelectorAll("input")].every(
        (input) => !input.validity.badInput || input.reportValidity(),
      ),

    /**
     * Puts each problem at its field, in place of the earlier ones.
     * @param {import("../../protocol/types.js").Problem[]} problems
     * @param {boolean} isFinal True after a press of Allow. Until then the visitor is still typing,
     *   so the focus stays, and fields that they have not reached are left alone.
     */
    showProblems(problems, isFinal) {
      unmark(node);
      for (const [field, text] of placeProblems(problems, [...fields], strings)) {
        if (isFinal || field?.isChanged()) mark(field?.node ?? node, text);
      }
      const first = isFinal && node.querySelector(".problem")?.parentElement;
      if (!first) return;
      firstControl(first)?.focus();
      scrollUpTo(first);
    },
  };
}

/** @type {(field: HTMLElement, text: string) => void} */
function mark(field, text) {
  const id = `problem-${newId()}`;
  field.append(element("span", { id, className: "problem", role: "alert", dir: "auto" }, text));
  const control = field.matches("label") && firstControl(field);
  if (!control) return;
  control.ariaInvalid = "true";
  control.setAttribute("aria-describedby", id);
}

/** @param {HTMLElement} form */
function unmark(form) {
  for (const message of form.querySelectorAll(".problem")) message.remove();
  for (const control of form.querySelectorAll("[aria-invalid]")) {
    control.removeAttribute("aria-invalid");
    control.removeAttribute("aria-describedby");
  }
}
