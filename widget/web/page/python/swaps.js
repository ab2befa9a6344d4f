/**
 * Turbo and htmx bring a page's tags in anew with each swap. PyScript would run each copy, or, if
 * it is still loading, find a tag that lacks our config and go to a CDN.
 */

/** Observers are called in the order they were made, so this must come before PyScript loads. */
export function runScriptsOnce() {
  /** @type {Map<string, HTMLScriptElement>} By address or, if inline, by source. */
  const originals = new Map();
  const seen = new WeakSet();

  /** @param {boolean} swapped */
  function look(swapped) {
    for (const tag of [...document.scripts]) {
      if (tag.type !== "py" || seen.has(tag)) continue;
      seen.add(tag);
      const original = originals.get(tag.src || tag.text);
      if (!original) originals.set(tag.src || tag.text, tag);
      else if (swapped) {
        // PyScript still hears that the copy was added. It runs no element twice.
        tag.type = "text/plain";
        tag.replaceWith(...(original.isConnected ? [] : [original]));
      }
    }
  }

  look(false);
  new MutationObserver(() => look(true)).observe(document, { childList: true, subtree: true });
}
