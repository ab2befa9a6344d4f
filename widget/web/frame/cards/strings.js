/** The frame's texts. cards.js is a bundle of its own, so `main.js` copies them in here. */

export const strings = /** @type {typeof import("../view/strings.js").strings} */ ({});

/**
 * How the frame words a value.
 * @returns {import("./values.js").Locale}
 */
export const frameLocale = () => ({ lang: document.documentElement.lang, strings });
