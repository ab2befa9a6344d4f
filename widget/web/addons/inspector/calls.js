/** The inspector's list of every call in this page, latest first. */

import { element } from "../../frame/view/dom.js";
import { block, note, pane } from "./parts.js";

/**
 * @typedef {Pick<import("../direct/calls.js").Asked, "id" | "name" | "arguments" | "caller">} About
 * @typedef {About & Partial<import("../direct/calls.js").Ending>} Row What is known of a call so
 *   far.
 */

const MAX_CALLS = 200;
const CALLERS = {
  chat: "from the chat",
  hand: "by hand",
  webmcp: "over WebMCP",
  sandbox: "from run_python",
};

/** Builds the Calls pane, and returns it with the functions that update it. */
export function createCallList() {
  const empty = note("None yet. Ask the assistant, or call a tool below.");
  const list = element("ol", { className: "calls" });
  /** @type {Map<string, {call: Row, row: HTMLElement}>} */
  const shown = new Map();

  /** @type {(about: About, news: Partial<Row>) => void} */
  function show(about, news) {
    const call = { ...about, ...shown.get(about.id)?.call, ...news };
    let row = shown.get(call.id)?.row;
    if (!row) {
      list.prepend((row = element("li", {})));
      list.parentElement?.scrollTo(0, 0);
      if (empty.parentNode) empty.remove();
    }
    shown.set(call.id, { call, row });
    row.replaceChildren(...describe(call));
    if (shown.size > MAX_CALLS) {
      const [[id, oldest]] = shown;
      oldest.row.remove();
      shown.delete(id);
    }
  }

  return {
    section: pane("Calls", empty, list),
    show,
    /** @param {Omit<Row, "result"> & {result?: unknown}} event The chat's `call` event. */
    showFromChat({ id, name, arguments: args, state, result, durationMs }) {
      if (state === "running") return;
      const known = shown.get(id)?.call;
      const text = known?.result ?? (result == null ? undefined : JSON.stringify(result));
      show(
        { id, name, arguments: args, caller: "chat" },
        { durationMs: known?.durationMs ?? durationMs, state, result: text },
      );
    },
  };
}

/** @param {Row} call */
function describe({
  name,
  arguments: args,
  caller,
  state = "",
  result,
  durationMs,
  fullChars,
  traceback,
  displays,
}) {
  const badge = element("span", { className: "state" }, state.replace("_", " "));
  badge.dataset.state = state;
  const time = typeof durationMs === "number" ? ` · ${Math.round(durationMs)} ms` : "";
  const facts = element("span", { className: "note" }, CALLERS[caller] + time);
  const title = element("span", {}, element("b", {}, name), " ", facts);
  const parts = [
    element("div", { className: "head" }, title, badge),
    field("Arguments", JSON.stringify(args ?? {})),
  ];
  if (result !== undefined) parts.push(field("Result", result));
  if (result && fullChars) {
    const [kept, full] = [[...result].length, fullChars].map((n) => n.toLocaleString("en"));
    parts.push(
      element("p", { className: "caution" }, `Truncated from ${full} to ${kept} characters.`),
    );
  }
  if (displays) parts.push(field("Displays", displays.join(", ")));
  if (traceback) parts.push(field("Traceback", traceback.trimEnd()));
  return parts;
}

/**
 * @param {string} label
 * @param {string} text
 */
function field(label, text) {
  const className = `field ${label.toLowerCase()}`;
  return element(
    "div",
    { className },
    element("span", { className: "note" }, label),
    block(label, text),
  );
}
