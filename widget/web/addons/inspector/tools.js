/** The inspector's list of the page's tools, each with its schema and a form to call it. */

import { element } from "../../frame/view/dom.js";
import { needsApproval } from "../../protocol/approval.js";
import { createForm } from "./form.js";
import { block, note, pane } from "./parts.js";

/**
 * @typedef {import("../direct/calls.js").Declaration} Tool
 * @typedef {Pick<import("../direct/calls.js").Asked, "files" | "onDisplay">} More
 * @typedef {(name: string, args: unknown, more: More) => Promise<{state: string}>} Caller
 */

const LANGUAGES = { python: "Python", javascript: "JavaScript", api: "API" };

/**
 * Builds the Tools pane, and returns it with the functions that update it.
 * @param {Caller} call
 * @param {() => ReturnType<typeof import("./displays.js").createDisplays>} createDisplays
 * @param {HTMLElement} search The box that finds the operations of the site's API.
 */
export function createToolList(call, createDisplays, search) {
  const list = element("ul", { className: "tools" });
  const failed = element("div", { className: "field traceback" });
  const loading = note("Waiting for the page’s scripts…");
  const empty = Object.assign(note("No tool is registered. The console shows any error."), {
    hidden: true,
  });
  /**
   * The rows, by the JSON of their tool.
   * @type {Map<string, HTMLElement>}
   */
  let rows = new Map();
  const explain = () => (empty.hidden = rows.size > 0 || !loading.hidden);

  return {
    section: pane("Tools", failed, search, list, loading, empty),

    /** @param {{message: string}[]} failures */
    showFailures(failures) {
      const caution = element(
        "p",
        { className: "caution" },
        "Python failed, so tools may be missing.",
      );
      const traces = failures.map(({ message }) => block("Traceback", message.trimEnd()));
      failed.replaceChildren(...(traces.length ? [caution, ...traces] : []));
    },

    /** @param {Tool[]} tools */
    show(tools) {
      // A row whose tool is unchanged stays in place, with its focus and what was typed in it.
      const before = rows;
      rows = new Map();
      for (const tool of tools) {
        const json = JSON.stringify(tool);
        rows.set(json, before.get(json) ?? describe(tool, call, createDisplays()));
      }
      for (const [json, row] of before) if (!rows.has(json)) row.remove();
      [...rows.values()].forEach((row, index) => {
        if (list.children[index] !== row) list.insertBefore(row, list.children[index] ?? null);
      });
      explain();
    },

    /** Hides the note that the page's scripts are still awaited. */
    finishLoading() {
      loading.hidden = true;
      explain();
    },
  };
}

/**
 * @param {Tool} tool
 * @param {Caller} call
 * @param {ReturnType<typeof import("./displays.js").createDisplays>} displays
 */
function describe(tool, call, displays) {
  const { name, description, parameters, language } = tool;
  const { builtIn, readOnly, timeout } = tool.options;
  const facts = [
    builtIn || language === "sandbox" || language === "forms" ? "built-in" : LANGUAGES[language],
    readOnly ? "read" : "write",
    needsApproval(tool.options) && "asks first",
    timeout && `${timeout} s`,
  ];
  const summary = element("span", { className: "note" }, facts.filter(Boolean).join(" · "));
  const body = element(
    "div",
    { className: "tool" },
    element("p", { className: "description" }, description),
    createForm(tool, (args, files) => call(name, args, { files, onDisplay: displays.begin() })),
    displays.place,
    element("span", { className: "note" }, "Schema"),
    block("Schema", JSON.stringify(parameters, null, 2)),
  );
  const head = element("summary", {}, element("b", {}, name), " ", summary);
  return element("li", {}, element("details", {}, head, body));
}
