/** Reads the site's Python scripts, and hooks into how PyScript runs them. */

import { whileWrapped } from "../host/requests.js";

/**
 * @typedef {object} Wrap What PyScript hands a hook.
 * @property {(code: string, options?: object) => Promise<unknown>} runAsync
 * @property {Wrap["runAsync"]} [original] PyScript's own `runAsync`, before we replaced it.
 * @property {{stderr: (error: unknown) => void}} io
 */

/** @param {string} url */
async function source(url) {
  const response = await fetch(url, { cache: "no-cache" });
  if (!response.ok) throw new Error(`${response.url} answered ${response.status}.`);
  return response.text();
}

/**
 * Returns the text of these scripts, and of the `.py` files among a config's `files`. Fetching them
 * also refreshes the browser's cache. A reload refreshes only what a page fetches while it loads,
 * so an edited file would otherwise stay stale.
 * @param {Element[]} tags
 * @param {Record<string, string>} [files]
 */
export function readSources(tags, files = {}) {
  /** @type {(url: string) => string} */
  const filled = (url) =>
    url.replace(/\{.*?\}/g, (name) => (files[name] === undefined ? name : filled(files[name])));
  const modules = Object.keys(files).filter((url) =>
    [url, files[url]].some((name) => /\.py(\?|$)/.test(name)),
  );
  // Ignore a missing file here, because PyScript will report it.
  const read = (/** @type {string} */ url) => source(url).catch(() => "");
  const scripts = tags.map((tag) =>
    tag.hasAttribute("src") ? read(tag.getAttribute("src") ?? "") : tag.textContent,
  );
  return Promise.all([...scripts, ...modules.map((url) => read(filled(url)))]);
}

/**
 * Returns a PyScript hook that gives each script its file name and true line numbers, and reports a
 * script that fails. By itself PyScript names every script "<exec>", drops a blank first line, and
 * only prints errors.
 * @param {(traceback: string, again: () => unknown) => void} onFailure
 * @param {(sources: string[]) => Promise<void>} prepare Loads the packages of a script that a retry
 *   has fetched again.
 */
export function watchScripts(onFailure, prepare) {
  /** @type {(() => unknown) | undefined} Runs the script that is under way once more. */
  let rerun;
  /** @type {Wrap["io"] | undefined} */
  let hookedIo;

  /** @type {(wrap: Wrap, tag: Element) => void} */
  return (wrap, tag) => {
    const original = (wrap.original ??= wrap.runAsync);
    const src = tag.getAttribute("src");
    const filename = src?.split(/[?#]/)[0] || "<inline script>";
    // A `fetch` that the script imports must be one that the host can watch during a write.
    const run = (wrap.runAsync = (code) =>
      whileWrapped(() => original(src ? `\n${code}` : code, { filename })));
    const again = () => {
      rerun = again;
      return src
        ? source(src).then((code) => prepare([code]).then(() => run(code)), wrap.io.stderr)
        : run(tag.textContent);
    };
    rerun = again;
    if (hookedIo) return;
    const { stderr } = (hookedIo = wrap.io);
    hookedIo.stderr = (error) => {
      // Python's own output to stderr arrives as text. Only an Error means that the script failed.
      if (error instanceof Error && rerun) onFailure(error.message, rerun);
      stderr(error);
    };
  };
}
