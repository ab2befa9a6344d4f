/** The texts that the frame shows, in the page's language and with the site's own wording. */

import english from "../../../pagehand_server/strings/en.json";

const TRANSLATED = ["es", "fr", "de", "ja", "ar"];
const RIGHT_TO_LEFT = ["ar", "he", "fa", "ur"];

/**
 * The texts in use. They are English until `localize` has run.
 * @type {typeof english & Record<string, string | undefined>}
 */
export const strings = { ...english };

/**
 * Fills `strings`, and the fixed parts of frame.html.
 * @param {import("../../protocol/types.js").Site} site
 * @param {string} [tag] The page's language, such as "pt-BR".
 * @returns {Promise<string[]>} The questions to suggest.
 */
export async function localize({ wording, languages }, tag = "") {
  const full = tag.trim().toLowerCase().replace("_", "-");
  const [language] = full.split("-");
  const own = [...new Set([language, full])].filter((name) => Object.hasOwn(languages, name));
  const translation = TRANSLATED.includes(language) && (await load(language));
  const layers = [wording, ...own.map((name) => languages[name])];
  Object.assign(strings, translation, ...layers.map((layer) => layer.strings));

  if (translation || own.length) {
    document.documentElement.lang = full;
    if (RIGHT_TO_LEFT.includes(language)) document.dir = "rtl";
  }
  for (const part of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("body *"))) {
    const { text, label } = part.dataset;
    if (text) part.textContent = strings[text] ?? "";
    if (label) part.setAttribute("aria-label", strings[label] ?? "");
    if (label && part.localName === "button") part.title = strings[label] ?? "";
  }
  return layers.reduce((/** @type {string[]} */ found, layer) => layer.suggestions ?? found, []);
}

/**
 * Fetches a translation. A failure gives undefined, because an English chat is better than none.
 * @param {string} language
 */
function load(language) {
  return fetch(`strings/${language}.json`)
    .then((response) => response.json())
    .catch(() => undefined);
}

/**
 * Returns the text in lower case, with each run of punctuation and spaces as one space.
 * @param {string} text
 */
const normalized = (text) =>
  text
    .toLowerCase()
    .replace(/[^\p{L}\p{N}👍]+/gu, " ")
    .trim();

/**
 * Whether a message says nothing but yes, in the page's language or in English.
 * @param {string} text
 */
export function isAssent(text) {
  const phrases = `${english.assent},${strings.assent}`.split(",").map(normalized);
  const longestFirst = phrases.sort((a, b) => b.length - a.length).join("|");
  const said = normalized(text);
  return !!said && !`${said} `.replace(RegExp(`(${longestFirst}) `, "gy"), "");
}
