/** The site's Python files, as PyScript fetches and runs them. */

/**
 * @typedef {object} Wrap What PyScript hands a hook.
 * @property {(code: string, options?: object) => Promise<unknown>} runAsync
 * @property {Wrap["runAsync"]} [original]
 * @property {{stderr: (error: unknown) => void}} io
 */

/** @param {string} url */
async function source(url) {
  const response = await fetch(url, { cache: "no-cache" });
  if (!response.ok) throw new Error(`${response.url} answered ${response.status}.`);
  return response.text();
}

/**
 * A reload refreshes only what a page fetches as it loads, so an edited file would stay stale.
 * @param {(string | null)[]} urls
 */
export function revalidate(urls) {
  return Promise.allSettled(urls.map((url) => url && /^[^{]*\.py(\?|$)/.test(url) && source(url)));
}

/**
 * A hook that gives each script its name and its true line numbers, and reports one that fails.
 * PyScript would call each "<exec>", drop a blank first line, and only print an error.
 * @param {(traceback: string, again: () => unknown) => void} onFailure
 */
export function watchScripts(onFailure) {
  /** @type {(() => unknown) | undefined} Runs the script that is under way once more. */
  let rerun;
  /** @type {Wrap["io"] | undefined} */
  let watched;

  /** @type {(wrap: Wrap, tag: Element) => void} */
  return (wrap, tag) => {
    const original = (wrap.original ??= wrap.runAsync);
    const src = tag.getAttribute("src");
    const filename = src?.split(/[?#]/)[0] || "<inline script>";
    const run = (wrap.runAsync = (code) => original(src ? `\n${code}` : code, { filename }));
    const again = () => {
      rerun = again;
      return src ? source(src).then(run, wrap.io.stderr) : run(tag.textContent);
    };
    rerun = again;
    if (watched) return;
    const { stderr } = (watched = wrap.io);
    watched.stderr = (error) => {
      // What Python prints comes as text.
      if (error instanceof Error && rerun) onFailure(error.message, rerun);
      stderr(error);
    };
  };
}
