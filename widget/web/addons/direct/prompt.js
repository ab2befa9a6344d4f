/** Asks the visitor about a call that does not come from the chat, and so has no card there. */

import { drawArguments } from "../../frame/cards/arguments.js";
import { wordQuestion } from "../../frame/cards/question.js";
import { element } from "../../frame/view/dom.js";
import { drawDisplay } from "./display.js";
import css from "./prompt.css";
import { promptLocale } from "./prompt-strings.js";
import { createSurface } from "./surface.js";

/**
 * @typedef {object} Asking What the prompt is about. Nothing of it changes while it is open.
 * @property {import("./calls.js").Declaration} tool
 * @property {import("./calls.js").Asked} call
 * @property {boolean} repeat Whether an earlier call of the tool may have happened.
 * @property {import("../../protocol/types.js").Previewed} [previewed] If the tool makes previews.
 */

/**
 * Opens a modal dialog, and resolves to whether the visitor pressed Allow.
 * @param {import("./calls.js").Page} page
 * @param {Asking} asking
 * @param {AbortSignal} signal Closes the dialog without an Allow.
 * @returns {Promise<boolean>}
 */
export async function ask(page, asking, signal) {
  const locale = promptLocale();
  const { host, root } = createSurface("pagehand-prompt", css);
  const closed = new AbortController();
  let { previewed } = asking;
  let display;
  try {
    const json = previewed?.preview?.display;
    const place = { root, signal: closed.signal, lang: locale.lang };
    if (json) display = await drawDisplay(page, json, place);
  } catch (error) {
    console.error("Pagehand: a preview could not be drawn.", error);
    previewed = { fault: `${error}` };
  }
  if (signal.aborted) {
    closed.abort();
    return false;
  }

  const dialog = createDialog({ ...asking, previewed }, display, locale);
  root.append(dialog);
  // The prompt goes beside <body>, so that it outlives a router's swap of the body.
  document.documentElement.append(host);
  dialog.showModal();
  dialog.scrollTop = 0;
  signal.addEventListener("abort", () => dialog.close());
  return new Promise((answer) => {
    dialog.onclose = () => {
      closed.abort();
      host.remove();
      answer(dialog.returnValue === "allow");
    };
  });
}

/**
 * @param {Asking} asking
 * @param {HTMLElement | undefined} display The preview's display, already drawn.
 * @param {ReturnType<typeof promptLocale>} locale
 */
function createDialog({ tool, call, repeat, previewed }, display, locale) {
  const { lang, strings } = locale;
  const { confirm, label } = tool.options;
  const args = /** @type {Record<string, unknown>} */ (call.arguments ?? {});
  const { parameters } = tool;
  const template = typeof confirm === "string" ? confirm : null;
  const plain = wordQuestion({ template, label: label || tool.name, parameters }, args, locale);
  const preview = previewed?.preview;
  const question = preview?.question ?? plain.text;
  const isDangerous = !!previewed && (preview?.danger ?? true);
  const list = drawArguments(args, parameters, locale, previewed ? [] : plain.said);
  const isFolded = preview && !list.hidden;

  const dialog = element("dialog", {
    lang,
    dir: lang === "ar" ? "rtl" : "ltr",
    role: "alertdialog",
    className: isDangerous ? "prompt dangerous" : "prompt",
  });
  // The visitor may be typing as the dialog opens, so Decline has the focus.
  const decline = element("button", { autofocus: true }, strings.decline);
  decline.onclick = () => dialog.close();
  const allow = element("button", { className: "primary" }, strings.allow);
  // The second click of a double click could land on the next call's prompt.
  allow.onclick = (event) => event.detail < 2 && dialog.close("allow");
  dialog.append(
    call.caller === "webmcp" ? element("p", { className: "asker" }, strings.asker) : "",
    element("h2", { id: "question", dir: "auto" }, question),
    element(
      "div",
      { id: "details" },
      isDangerous ? element("p", { className: "warning" }, strings.dangerous) : "",
      repeat ? element("p", { className: "caution" }, strings.repeat) : "",
      previewed && !preview ? element("p", { className: "caution" }, strings.preview_failed) : "",
      display ?? "",
      isFolded ? element("details", {}, element("summary", {}, strings.details), list) : list,
    ),
    element("div", { className: "choices" }, decline, allow),
  );
  dialog.setAttribute("aria-labelledby", "question");
  dialog.setAttribute("aria-describedby", "details");
  return dialog;
}
