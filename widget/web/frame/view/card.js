/** The card on which the visitor allows, edits or declines a call. */

import { chunk } from "../../protocol/chunk.js";
import { element, find } from "./dom.js";
import { fileInputs } from "./file-input.js";
import { strings } from "./strings.js";

/**
 * @typedef {import("../engine/state.js").Card} Asking
 * @typedef {ReturnType<typeof import("./edit.js").createEditor>} Editor
 */

const MARGIN_PX = 24;

/** @type {WeakMap<Asking, Editor>} A card that is drawn again keeps what was typed. */
const editors = new WeakMap();

/**
 * @param {import("../../protocol/types.js").CallView} call
 * @param {Asking} asking
 * @param {(allowed: boolean) => void} answer
 */
export function card({ label, approval, arguments: given }, asking, answer) {
  const { hint, files, refused } = asking;
  const form = approval?.form;
  const values = asking.edited ?? given;
  const fallback = strings.confirm.replace("{label}", () => label);
  const question = element(
    "p",
    { className: "question", dir: "auto" },
    approval?.question ?? fallback,
  );
  const rows = Object.entries(values).flatMap(([name, value]) => [
    element("dt", {}, name.replaceAll("_", " ")),
    element("dd", { dir: "auto" }, typeof value === "string" ? value : JSON.stringify(value)),
  ]);
  const list = element("dl", { hidden: !rows.length }, ...rows);
  const problem = element(
    "p",
    { className: "caution", role: "alert" },
    refused ? `${strings.check_values} ${refused}` : "",
  );

  /** @type {Editor | undefined} Allow takes only what is in view. */
  let editor;
  const opens = editors.has(asking) || asking.edited || refused || form?.asks.length;
  const allow = element("button", { className: "primary" }, strings.allow);
  // The second click of two could land on the next call's card.
  allow.onclick = ({ detail }) => {
    if (detail > 1 || editor?.matchesPatterns() === false) return;
    asking.edited = editor?.read() ?? asking.edited;
    answer(true);
  };
  const edit = element(
    "button",
    { hidden: !Object.keys(form?.parameters.properties ?? {}).length },
    strings.edit,
  );
  edit.onclick = () => open(true);
  if (opens) open(!!refused);

  /** @param {boolean} focus */
  async function open(focus) {
    /** @type {typeof import("./edit.js") | undefined} */
    const module = await chunk("edit.js", location.href).catch(
      () => void (problem.textContent = strings.error),
    );
    if (!module || !form || editor) return;
    const made = editors.get(asking) ?? module.createEditor(form, values, strings);
    editors.set(asking, (editor = made));
    const follow = () => (question.textContent = made.question() ?? fallback);
    made.node.oninput = made.node.onchange = follow;
    follow();
    list.replaceWith(made.node);
    if (!refused) problem.textContent = "";
    if (focus) made.focus();
    edit.hidden = true;
    // The log follows its end as it grows, which would leave the top of a long form out of view.
    requestAnimationFrame(() =>
      setTimeout(() => {
        const scroller = find("#scroller");
        scroller.scrollTop += Math.min(
          0,
          question.getBoundingClientRect().top - scroller.getBoundingClientRect().top - MARGIN_PX,
        );
      }),
    );
  }

  return element(
    "div",
    { className: "card", role: "group" },
    question,
    approval?.repeat ? element("p", { className: "caution" }, strings.repeat) : "",
    problem,
    list,
    ...fileInputs(approval?.files ?? [], files, strings, (ready) => (allow.disabled = !ready)),
    hint
      ? element(
          "p",
          { className: "caution" },
          strings.press_allow.replace("{allow}", () => strings.allow),
        )
      : "",
    element(
      "div",
      { className: "choices" },
      element("button", { onclick: () => answer(false) }, strings.decline),
      edit,
      allow,
    ),
  );
}
