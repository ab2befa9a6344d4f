/** The few words that the page shows before the frame has loaded. All but English are model-translated. */

/** @type {Record<string, [open: string, unavailable: string]>} */
const LABELS = {
  en: ["Open chat", "Chat is unavailable. Please try again later."],
  es: ["Abrir el chat", "El chat no está disponible."],
  fr: ["Ouvrir le chat", "Le chat est indisponible."],
  de: ["Chat öffnen", "Der Chat ist nicht verfügbar."],
  ja: ["チャットを開く", "チャットを利用できません。"],
  ar: ["فتح الدردشة", "الدردشة غير متاحة."],
};

export const language = () =>
  document.documentElement.lang.toLowerCase().match(/^..(?![a-z])/)?.[0] ?? "";
export const labels = () => LABELS[language()] ?? LABELS.en;
