/**
 * The launcher's labels, which the page shows before the frame and its strings have loaded. All but
 * the English ones are model-translated.
 */

/** @type {Record<string, [open: string, unavailable: string]>} */
const LABELS = {
  en: ["Open chat", "Chat is unavailable. Please try again later."],
  es: ["Abrir el chat", "El chat no está disponible."],
  fr: ["Ouvrir le chat", "Le chat est indisponible."],
  de: ["Chat öffnen", "Der Chat ist nicht verfügbar."],
  ja: ["チャットを開く", "チャットを利用できません。"],
  ar: ["فتح الدردشة", "الدردشة غير متاحة."],
};

/**
 * The page's language code without its region, or "" if it has none. A code has at most three
 * letters, which also keeps a name such as "constructor" from being looked up in a table.
 */
export const language = () =>
  document.documentElement.lang.toLowerCase().slice(0, 3).split(/[-_]/)[0];
/** The labels in the page's language, or else in English. */
export const labels = () => LABELS[language()] ?? LABELS.en;
