/** Waits for the page to be parsed. */

/** Resolves once the page's own scripts, deferred ones too, have run. */
export const whenParsed = () =>
  new Promise((resolve) => {
    if (document.readyState === "complete") resolve(0);
    addEventListener("DOMContentLoaded", resolve);
    addEventListener("load", resolve);
  });
