/** Asks the visitor about a call that does not come from the chat, and so has no card there. */

import * as ar from "../../../pagehand_server/strings/ar.json";
import * as de from "../../../pagehand_server/strings/de.json";
import * as en from "../../../pagehand_server/strings/en.json";
import * as es from "../../../pagehand_server/strings/es.json";
import * as fr from "../../../pagehand_server/strings/fr.json";
import * as ja from "../../../pagehand_server/strings/ja.json";
import { element } from "../../frame/view/dom.js";
import css from "./prompt.css";
import { createSurface } from "./surface.js";

/**
 * Key by key, so that only these strings are bundled. All but English are model-translated.
 * @type {Record<string, string[]>}
 */
const WORDS = {
  en: [en.allow, en.decline, en.confirm, en.repeat, "An agent in your browser is asking"],
  es: [es.allow, es.decline, es.confirm, es.repeat, "Lo solicita un agente de tu navegador"],
  fr: [fr.allow, fr.decline, fr.confirm, fr.repeat, "Demande d’un agent de votre navigateur"],
  de: [de.allow, de.decline, de.confirm, de.repeat, "Anfrage eines Agenten im Browser"],
  ja: [ja.allow, ja.decline, ja.confirm, ja.repeat, "ブラウザのエージェントからのリクエスト"],
  ar: [ar.allow, ar.decline, ar.confirm, ar.repeat, "طلب من وكيل في متصفحك"],
};

/** @param {unknown} value */
const shown = (value) => (typeof value === "string" ? value : JSON.stringify(value));

/**
 * @param {import("./calls.js").Declaration} tool
 * @param {import("./calls.js").Asked} call
 * @param {boolean} repeat Whether an earlier call of the tool may have happened.
 * @param {AbortSignal} signal Takes the prompt away.
 * @returns {Promise<boolean>}
 */
export function ask({ name, parameters, options }, call, repeat, signal) {
  const [tag] = document.documentElement.lang.toLowerCase().split(/[-_]/);
  const lang = Object.hasOwn(WORDS, tag) ? tag : "en";
  const [allow, decline, generic, caution, asker] = WORDS[lang];
  const { confirm, label } = options;
  const given = new Map(Object.entries(call.arguments ?? {}));
  const question =
    typeof confirm === "string"
      ? confirm.replace(/\{([\p{L}\p{N}_]+)\}/gu, (_, key) =>
          shown(given.has(key) ? given.get(key) : (parameters.properties?.[key]?.default ?? "…")),
        )
      : generic.replace("{label}", () => label || name);
  const fields = [...given].flatMap(([key, value]) => [
    element("dt", {}, key.replaceAll("_", " ")),
    element("dd", { dir: "auto" }, shown(value)),
  ]);

  const dialog = element("dialog", {
    lang,
    dir: lang === "ar" ? "rtl" : "ltr",
    role: "alertdialog",
  });
  // The visitor may be typing as it opens, so a stray key must not allow anything.
  const safe = element("button", { autofocus: true, onclick: () => dialog.close() }, decline);
  /** @param {MouseEvent} event The second click of two could land on the next call's prompt. */
  const confirmed = (event) => event.detail < 2 && dialog.close("allow");
  const risky = element("button", { className: "primary", onclick: confirmed }, allow);
  dialog.append(
    call.caller === "webmcp" ? element("p", { className: "asker" }, asker) : "",
    element("h2", { id: "question", dir: "auto" }, question),
    element(
      "div",
      { id: "details" },
      repeat ? element("p", { className: "caution" }, caution) : "",
      fields.length ? element("dl", {}, ...fields) : "",
    ),
    element("div", { className: "choices" }, safe, risky),
  );
  dialog.setAttribute("aria-labelledby", "question");
  dialog.setAttribute("aria-describedby", "details");
  const { host, root } = createSurface("pagehand-prompt", css);
  root.append(dialog);
  // Beside <body>, so that it outlives a swap of the body.
  document.documentElement.append(host);
  dialog.showModal();
  dialog.scrollTop = 0;
  signal.addEventListener("abort", () => dialog.close());
  return new Promise((answer) => {
    dialog.onclose = () => {
      host.remove();
      answer(dialog.returnValue === "allow");
    };
  });
}
