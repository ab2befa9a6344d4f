/** Runs the page's `py` scripts, and the built-in tools, on the assistant's own copy of PyScript. */

import { readConfig } from "./config.js";
import { detectStore } from "./stores.js";

/**
 * @typedef {import("../../loader/core.js").Core} Core
 * @typedef {"done" | "failed" | "late"} Ending
 */

const WAIT_MS = 30000;
// It defines no name among the site's globals, and a page's own PyScript may lack the SDK.
const START_SDK = `if __import__("importlib.util").util.find_spec("pagehand"):
    __import__("pagehand").get_instance()`;

/** @type {Promise<Ending> | undefined} */
let scripts;
/** @type {Promise<unknown> | undefined} */
let builtIns;

const pyTags = () => [...document.querySelectorAll("script[type=py], py-script")];
const hasPyScript = () => Symbol.for("@pyscript/core") in globalThis;

/**
 * Starts Python, once, as soon as the page has a use for it. Resolves when it has run, has failed,
 * or has had its time. It never rejects: the chat works without it.
 * @param {Core} core
 */
export async function runPython(core) {
  await core.parsed;
  if (!scripts && pyTags().length) scripts = runScripts(core);
  const ending = await scripts;
  const { store, builtInTools } = Object.assign(core.state, { store: detectStore() });
  const wanted =
    (builtInTools.navigate && !core.registry.tools.has("navigate")) ||
    (builtInTools.catalog && store && !core.registry.tools.has("search_products"));
  if (wanted && !core.python) builtIns ??= startBuiltIns(core, ending);
  await builtIns;
}

/** @param {Core} core */
function runScripts(core) {
  const failure = hasPyScript() ? [] : [boot(`${core.base}runtime/`, pyTags())];
  return endingOf(Promise.race([core.pythonDone, ...failure]));
}

/**
 * Imports the SDK, which no script of the page's has done. It goes into the Python that those
 * scripts use, now or later, so that the page has only one.
 * @param {Core} core
 * @param {Ending | undefined} ending How the page's scripts ended, if it has any.
 */
async function startBuiltIns(core, ending) {
  if (ending ? ending !== "failed" : !hasPyScript()) {
    const tag = document.createElement("script");
    tag.type = "py";
    tag.append(START_SDK);
    const ran = new Promise((resolve) => tag.addEventListener("py:done", resolve));
    document.head.append(tag);
    // The visitor has waited long enough; the built-ins come when PyScript gets to them.
    if (ending === "late") return;
    if ((await (ending ? endingOf(ran) : (scripts = runScripts(core)))) === "late") return;
  }
  // The site's config has stopped PyScript, or the page's own PyScript has no SDK.
  if (!core.python) await endingOf(bootAlone(`${core.base}runtime/`));
}

/**
 * @param {Promise<unknown>} work
 * @returns {Promise<Ending>}
 */
function endingOf(work) {
  return new Promise((resolve) => {
    setTimeout(resolve, WAIT_MS, "late");
    work.then(
      () => resolve("done"),
      (error) => {
        console.error("Pagehand: Python could not load.", error);
        resolve("failed");
      },
    );
  });
}

/** @param {string} runtime */
async function bootAlone(runtime) {
  const { loadPyodide, failed } = await import(`${runtime}interpreter.js`);
  const pyodide = await Promise.race([failed, loadPyodide()]);
  pyodide.runPython(START_SDK);
}

/**
 * Rejects if Python cannot start; PyScript itself would only fall silent.
 * @param {string} runtime
 * @param {Element[]} tags
 */
async function boot(runtime, tags) {
  const interpreter = `${runtime}interpreter.js`;
  const python = import(interpreter);
  const stopped = python.then(({ failed }) => failed);
  await Promise.race([stopped, startPyScript(interpreter, python, tags)]);
}

/**
 * Never resolves.
 * @param {string} interpreter
 * @param {Promise<{pyscript: string}>} python
 * @param {Element[]} tags
 */
async function startPyScript(interpreter, python, tags) {
  const [{ pyscript }, site] = await Promise.all([python, readConfig(tags)]);
  // Without `interpreter` PyScript goes to a CDN, and its error plugin paints on the site's page.
  const config = { ...site, interpreter, plugins: [...(site.plugins ?? []), "!error"] };
  for (const tag of tags) tag.setAttribute("config", JSON.stringify(config));
  await revalidate([...tags.map((tag) => tag.getAttribute("src")), ...Object.keys(site.files ?? {})]);

  const { hooks } = await import(`${pyscript}core.js`);
  // This hook is turned into a string and evaluated, which would need `unsafe-eval`.
  hooks.worker.onBeforeRunAsync.clear();
  hooks.main.onReady.add(nameTheFile);
  await new Promise((_, reject) =>
    addEventListener("unhandledrejection", (event) => {
      if (!String(event.reason?.stack).includes(pyscript)) return;
      event.preventDefault();
      reject(event.reason);
    }),
  );
}

/**
 * A reload refreshes only what a page fetches as it loads, so an edited file would stay stale.
 * @param {(string | null)[]} urls
 */
function revalidate(urls) {
  const sources = urls.flatMap((url) => (url && /^[^{]*\.py(\?|$)/.test(url) ? [url] : []));
  return Promise.allSettled(sources.map(async (url) => (await fetch(url, { cache: "no-cache" })).blob()));
}

/**
 * Tracebacks would otherwise call every script "<exec>".
 * @param {{runAsync: (code: string, options?: object) => unknown, original?: Function}} wrap
 * @param {Element} tag
 */
function nameTheFile(wrap, tag) {
  const run = (wrap.original ??= wrap.runAsync);
  const filename = tag.getAttribute("src")?.split(/[?#]/)[0] || "<inline script>";
  wrap.runAsync = (code) => run(code, { filename });
}
