/** edit.js: a card's arguments as a form. Fetched on first use. */

import { element } from "./dom.js";
import css from "./edit.css";
import { createFields, firstControl } from "./fields.js";

const sheet = new CSSStyleSheet();
sheet.replaceSync(css);
document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];

/**
 * @param {import("../../protocol/types.js").Form} form
 * @param {Record<string, unknown>} values
 * @param {typeof import("./strings.js").strings} strings
 */
export function createEditor({ parameters, asks }, values, strings) {
  const { nodes, read } = createFields(parameters, values, {
    note: ({ schema }) => (typeof schema.description === "string" ? schema.description : ""),
    words: { add: strings.add, remove: strings.remove, yes: strings.true, no: strings.false },
  });
  const doubtful = asks.flatMap((name) => nodes.get(name) ?? []);
  for (const field of doubtful) field.classList.add("doubtful");
  const node = element("div", { className: "fields" }, ...nodes.values());
  return {
    node,
    read,
    focus: () => firstControl(doubtful[0] ?? node)?.focus(),

    /** The server checks all the rest, but never runs a page's regular expression. */
    matchesPatterns() {
      const inputs = /** @type {NodeListOf<HTMLInputElement>} */ (
        node.querySelectorAll("[data-pattern]")
      );
      return [...inputs].every((input) => {
        input.setCustomValidity(input.value && !matches(input) ? strings.bad_format : "");
        input.oninput = () => input.setCustomValidity("");
        return input.reportValidity();
      });
    },
  };
}

/** @param {HTMLInputElement} input */
function matches({ dataset, value }) {
  try {
    return new RegExp(`${dataset.pattern}`, "u").test(value);
  } catch {
    // It is in Python's own syntax, and Python checks it before the handler runs.
    return true;
  }
}
