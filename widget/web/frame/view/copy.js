/** Copies an answer, or a block of code in one. */

import { strings } from "./strings.js";

const SHOWN_MS = 1500;

/**
 * Copies text to the clipboard.
 * @param {HTMLElement} button Shows a confirmation for a moment if the copy worked.
 * @param {string} text
 */
export async function copy(button, text) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // Plain HTTP has no `clipboard`, and a site's Permissions-Policy can withhold it.
    document.oncopy = (event) => {
      event.clipboardData?.setData("text/plain", text);
      event.preventDefault();
    };
    const copied = document.execCommand("copy");
    document.oncopy = null;
    if (!copied) return;
  }
  button.classList.add("copied");
  /** @type {any} */ (button).ariaNotify?.(strings.copied);
  setTimeout(() => button.classList.remove("copied"), SHOWN_MS);
}
