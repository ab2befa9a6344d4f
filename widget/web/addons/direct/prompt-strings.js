/** The texts of the page's prompt, in each of the chat's languages. */

import * as ar from "../../../pagehand_server/strings/ar.json";
import * as de from "../../../pagehand_server/strings/de.json";
import * as en from "../../../pagehand_server/strings/en.json";
import * as es from "../../../pagehand_server/strings/es.json";
import * as fr from "../../../pagehand_server/strings/fr.json";
import * as ja from "../../../pagehand_server/strings/ja.json";

// Each string is named by itself, so that the bundle leaves out the rest of its file. All but
// English are model-translated.
const STRINGS = {
  en: {
    allow: en.allow,
    decline: en.decline,
    confirm: en.confirm,
    repeat: en.repeat,
    dangerous: en.dangerous,
    preview_failed: en.preview_failed,
    details: en.details,
    true: en.true,
    false: en.false,
    none: en.none,
    empty: en.empty,
    asker: "An agent in your browser is asking",
  },
  es: {
    allow: es.allow,
    decline: es.decline,
    confirm: es.confirm,
    repeat: es.repeat,
    dangerous: es.dangerous,
    preview_failed: es.preview_failed,
    details: es.details,
    true: es.true,
    false: es.false,
    none: es.none,
    empty: es.empty,
    asker: "Lo solicita un agente de tu navegador",
  },
  fr: {
    allow: fr.allow,
    decline: fr.decline,
    confirm: fr.confirm,
    repeat: fr.repeat,
    dangerous: fr.dangerous,
    preview_failed: fr.preview_failed,
    details: fr.details,
    true: fr.true,
    false: fr.false,
    none: fr.none,
    empty: fr.empty,
    asker: "Demande d’un agent de votre navigateur",
  },
  de: {
    allow: de.allow,
    decline: de.decline,
    confirm: de.confirm,
    repeat: de.repeat,
    dangerous: de.dangerous,
    preview_failed: de.preview_failed,
    details: de.details,
    true: de.true,
    false: de.false,
    none: de.none,
    empty: de.empty,
    asker: "Anfrage eines Agenten im Browser",
  },
  ja: {
    allow: ja.allow,
    decline: ja.decline,
    confirm: ja.confirm,
    repeat: ja.repeat,
    dangerous: ja.dangerous,
    preview_failed: ja.preview_failed,
    details: ja.details,
    true: ja.true,
    false: ja.false,
    none: ja.none,
    empty: ja.empty,
    asker: "ブラウザのエージェントからのリクエスト",
  },
  ar: {
    allow: ar.allow,
    decline: ar.decline,
    confirm: ar.confirm,
    repeat: ar.repeat,
    dangerous: ar.dangerous,
    preview_failed: ar.preview_failed,
    details: ar.details,
    true: ar.true,
    false: ar.false,
    none: ar.none,
    empty: ar.empty,
    asker: "طلب من وكيل في متصفحك",
  },
};

/** Returns the page's language if the chat has it, or else English, with its texts. */
export function promptLocale() {
  const [tag] = document.documentElement.lang.toLowerCase().split(/[-_]/);
  const lang = /** @type {keyof typeof STRINGS} */ (Object.hasOwn(STRINGS, tag) ? tag : "en");
  return { lang, strings: STRINGS[lang] };
}
