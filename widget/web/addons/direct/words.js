/** The words of the page's prompt, in the page's language. */

import * as ar from "../../../pagehand_server/strings/ar.json";
import * as de from "../../../pagehand_server/strings/de.json";
import * as en from "../../../pagehand_server/strings/en.json";
import * as es from "../../../pagehand_server/strings/es.json";
import * as fr from "../../../pagehand_server/strings/fr.json";
import * as ja from "../../../pagehand_server/strings/ja.json";

/**
 * Each string is named by itself, so that the bundle leaves out the rest of its file. All but
 * English are model-translated.
 * @type {Record<string, string[]>}
 */
const WORDS = {
  en: [
    en.allow,
    en.decline,
    en.confirm,
    en.repeat,
    en.dangerous,
    en.preview_failed,
    en.details,
    "An agent in your browser is asking",
  ],
  es: [
    es.allow,
    es.decline,
    es.confirm,
    es.repeat,
    es.dangerous,
    es.preview_failed,
    es.details,
    "Lo solicita un agente de tu navegador",
  ],
  fr: [
    fr.allow,
    fr.decline,
    fr.confirm,
    fr.repeat,
    fr.dangerous,
    fr.preview_failed,
    fr.details,
    "Demande d’un agent de votre navigateur",
  ],
  de: [
    de.allow,
    de.decline,
    de.confirm,
    de.repeat,
    de.dangerous,
    de.preview_failed,
    de.details,
    "Anfrage eines Agenten im Browser",
  ],
  ja: [
    ja.allow,
    ja.decline,
    ja.confirm,
    ja.repeat,
    ja.dangerous,
    ja.preview_failed,
    ja.details,
    "ブラウザのエージェントからのリクエスト",
  ],
  ar: [
    ar.allow,
    ar.decline,
    ar.confirm,
    ar.repeat,
    ar.dangerous,
    ar.preview_failed,
    ar.details,
    "طلب من وكيل في متصفحك",
  ],
};

export function promptWords() {
  const [tag] = document.documentElement.lang.toLowerCase().split(/[-_]/);
  const lang = Object.hasOwn(WORDS, tag) ? tag : "en";
  const [allow, decline, confirm, repeat, dangerous, previewFailed, details, asker] = WORDS[lang];
  return { lang, allow, decline, confirm, repeat, dangerous, previewFailed, details, asker };
}
