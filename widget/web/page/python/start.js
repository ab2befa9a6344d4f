/**
 * Runs the page's `py` scripts, and the built-in tools, on the assistant's own copy of PyScript.
 * `lifecycle.js` decides when, and how long anyone waits.
 */

import { chunk, chunkUrl } from "../../protocol/chunk.js";
import { readConfig, takePackages } from "./config.js";
import { Packages } from "./packages.js";
import { readSources, watchScripts } from "./scripts.js";
import { standInForBlockedStorage } from "./storage.js";
import { detectStore } from "./stores.js";

const INTERPRETER = "runtime/interpreter.js";
// This script defines no name among the site's globals. It checks for the SDK first, because a
// page's own PyScript may lack it.
const START_SDK = `if __import__("importlib.util").util.find_spec("pagehand"):
    __import__("pagehand").get_instance()`;

/** The page's Python script elements. */
export const pyTags = () => [...document.querySelectorAll("script[type=py], py-script")];
const hasPyScript = () => Symbol.for("@pyscript/core") in globalThis;
// PyScript starts only once in a page, so reloading is the only way to retry it.
const reload = () => location.reload();

/**
 * Returns the names of the built-in tools that this page should have and does not have yet.
 * @param {Pick<import("../../loader/core.js").Core, "state" | "registry">} core
 * @param {Record<string, boolean>} on Which built-in tools are switched on.
 */
export function wantedBuiltIns({ state, registry }, on = state.builtInTools) {
  const { store } = Object.assign(state, { store: detectStore() });
  const names = [
    ...(on.catalog && store ? ["search_products"] : []),
    ...(on.navigate ? ["navigate"] : []),
  ];
  return names.filter((name) => !registry.tools.has(name));
}

/** Does the work of starting Python. It is the `Runtime` that `lifecycle.js` directs. */
export class Runtime {
  /**
   * A "broken" PyScript has stopped for good.
   * @type {"unasked" | "running" | "broken"}
   */
  #pyScript = "unasked";
  /**
   * Whether the page's scripts have finished. A page's own PyScript may run them without our
   * asking.
   */
  #done = false;
  #builtInsAsked = false;
  /** Whether an operation of the site's API is to run, which needs the SDK as a built-in does. */
  #runsOperations = false;
  /** @type {Promise<typeof import("./interpreter.js") & {url: string}> | undefined} */
  #loaded;
  #core;
  #python;

  /**
   * @param {import("../../loader/core.js").Core} core
   * @param {() => import("./lifecycle.js").Python} python
   */
  constructor(core, python) {
    this.#core = core;
    this.#python = python;
    this.packages = new Packages(core, () => this.#loaded);
    core.pythonDone.then(() => (this.#done = true));
  }

  /** @param {Promise<unknown>} again */
  resume = (again) => this.#wait(again.then(() => this.#core.pythonDone));
  busyAt = () => this.packages.busyAt;
  fetchRest = async () => (await this.#loaded)?.fetchParts();

  /**
   * Starts the page's scripts or, after those, the built-in tools if no script has imported the
   * SDK. Returns undefined if there is nothing to start.
   */
  next() {
    const core = this.#core;
    if (this.#pyScript === "unasked" && pyTags().length) return this.#runScripts();
    const needsSdk = wantedBuiltIns(core).length || this.#runsOperations;
    if (!needsSdk || core.python || this.#builtInsAsked) return;
    this.#builtInsAsked = true;
    return this.#startBuiltIns();
  }

  /** Resolves once the SDK can run an operation, or Python has failed. Never rejects. */
  async startForOperations() {
    this.#runsOperations = true;
    await this.#python().needed();
    if (this.#core.python) await (await this.#loaded)?.fetchOperations();
  }

  /** @type {(error: unknown, again?: () => unknown) => void} */
  #failToLoad(error, again = reload) {
    console.error("Pagehand: Python could not load.", error);
    if (again === reload) this.#pyScript = "broken";
    this.#python().giveUp(`Python could not load. ${error}`, again);
  }

  /** @param {Promise<unknown>} work */
  #wait(work) {
    return this.#python().within(work.catch((error) => this.#failToLoad(error)));
  }

  #runScripts() {
    this.#pyScript = "running";
    const starting = hasPyScript() ? [] : [this.#startPyScript()];
    return this.#wait(Promise.race([this.#core.pythonDone, ...starting]));
  }

  /**
   * Imports the SDK for the built-in tools, because no script of the page's has imported it. The
   * SDK goes into the interpreter that the page's scripts use, so that the page has only one.
   */
  async #startBuiltIns() {
    if (this.#pyScript === "running" || (this.#pyScript === "unasked" && !hasPyScript())) {
      const tag = document.createElement("script");
      tag.type = "py";
      tag.append(START_SDK);
      const ran = new Promise((resolve) => tag.addEventListener("py:done", resolve));
      document.head.append(tag);
      if (this.#pyScript === "unasked") await this.#runScripts();
      else if (this.#done) await this.#wait(ran);
      // The wait has timed out. The built-in tools will appear when PyScript reaches their script.
      if (!this.#done && this.#pyScript === "running") return;
    }
    if (this.#core.python) return;
    // The site's config has stopped PyScript, or the page's own PyScript has no SDK.
    await this.#wait(
      this.#interpreter().then(async ({ loadPyodide }) =>
        (await loadPyodide()).runPython(START_SDK),
      ),
    );
  }

  /**
   * Loads interpreter.js and starts Python. Resolves once the module has loaded, however many
   * retries that takes.
   */
  #interpreter() {
    return (this.#loaded ??= new Promise((resolve) => {
      const load = () => {
        const url = chunkUrl(INTERPRETER, this.#core.base);
        chunk(INTERPRETER, this.#core.base).then(
          (module) => {
            const tryToStart = () =>
              void module
                .attempt()
                .catch((/** @type {unknown} */ error) => this.#failToLoad(error, tryToStart));
            tryToStart();
            resolve({ ...module, url });
          },
          (error) => this.#failToLoad(error, load),
        );
      };
      load();
    }));
  }

  /**
   * Resolves once the scripts have their packages, after any number of retries.
   * @param {string[]} sources
   * @param {string[]} [named]
   * @returns {Promise<void>}
   */
  #prepare(sources, named) {
    return new Promise((resolve) => {
      const load = () =>
        void this.packages
          .forScripts(sources, named)
          .then(resolve, (error) => this.#failToLoad(error, load));
      load();
    });
  }

  /**
   * Starts PyScript, and never resolves. Rejects if PyScript cannot start, which PyScript itself
   * would not report.
   */
  async #startPyScript() {
    const [{ pyscript, url }, site] = await Promise.all([
      this.#interpreter(),
      readConfig(pyTags()),
      standInForBlockedStorage(),
    ]);
    const tags = pyTags();
    // Without `interpreter` PyScript goes to a CDN, and its error plugin paints on the site's page.
    const config = { ...site, interpreter: url, plugins: [...(site.plugins ?? []), "!error"] };
    const named = takePackages(config);
    for (const tag of tags) tag.setAttribute("config", JSON.stringify(config));
    const sources = await readSources(tags, site.files);

    const { hooks } = await import(`${pyscript}core.js`);
    // PyScript turns this hook into a string and evaluates it, which would need `unsafe-eval`.
    hooks.worker.onBeforeRunAsync.clear();
    /**
     * All scripts await this one promise, which keeps them in their order.
     * @type {Promise<void> | undefined}
     */
    let prepared;
    hooks.main.onReady.add(async (/** @type {unknown} */ _, /** @type {Element} */ tag) => {
      await (prepared ??= this.#prepare(sources, named));
      if (!tags.includes(tag)) await this.#prepare(await readSources([tag]));
    });
    hooks.main.onReady.add(
      watchScripts(
        (message, again) => this.#python().fail(message, again),
        (fresh) => this.#prepare(fresh),
      ),
    );
    await new Promise((_, reject) =>
      addEventListener("unhandledrejection", (event) => {
        if (!String(event.reason?.stack).includes(pyscript)) return;
        event.preventDefault();
        reject(event.reason);
      }),
    );
  }
}
