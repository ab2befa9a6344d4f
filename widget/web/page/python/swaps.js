/**
 * Keeps Python scripts from running twice. Turbo and htmx insert a page's script tags again with
 * each swap. PyScript would run each copy or, if it is still loading, find a tag that lacks our
 * config and go to a CDN.
 */

/**
 * Disables copies of scripts as they are added. Call this before PyScript loads, because mutation
 * observers run in the order they were made.
 */
export function runScriptsOnce() {
  /**
   * The first tag of each script, by its address or, if it is inline, by its source.
   * @type {Map<string, HTMLScriptElement>}
   */
  const originals = new Map();
  const seen = new WeakSet();

  /** @param {boolean} swapped */
  function scan(swapped) {
    for (const tag of [...document.scripts]) {
      if (tag.type !== "py" || seen.has(tag)) continue;
      seen.add(tag);
      const original = originals.get(tag.src || tag.text);
      if (!original) originals.set(tag.src || tag.text, tag);
      else if (swapped) {
        // PyScript's observer still hears that the copy was added, so change the copy's type.
        // Putting the original back is safe, because PyScript runs no element twice.
        tag.type = "text/plain";
        tag.replaceWith(...(original.isConnected ? [] : [original]));
      }
    }
  }

  scan(false);
  new MutationObserver(() => scan(true)).observe(document, { childList: true, subtree: true });
}
