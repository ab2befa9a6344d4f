/** Runs the page's `py` scripts, and the built-in tools, on the assistant's own copy of PyScript. */

import { readConfig, takePackages } from "./config.js";
import { afterFirstAnswer } from "./lull.js";
import { Packages } from "./packages.js";
import { readSources, watchScripts } from "./scripts.js";
import { standInForBlockedStorage } from "./storage.js";
import { detectStore } from "./stores.js";

/** @typedef {{message: string, again: () => unknown}} Failure `again` takes up what failed. */

const WAIT_MS = 30000;
// It defines no name among the site's globals, and a page's own PyScript may lack the SDK.
const START_SDK = `if __import__("importlib.util").util.find_spec("pagehand"):
    __import__("pagehand").get_instance()`;

export const pyTags = () => [...document.querySelectorAll("script[type=py], py-script")];
const hasPyScript = () => Symbol.for("@pyscript/core") in globalThis;
// PyScript starts only once in a page.
const reload = () => location.reload();

/**
 * The built-in tools that these switches call for in this page.
 * @param {import("../../loader/core.js").Core} core
 * @param {Record<string, boolean>} on
 */
export function wantedBuiltIns({ state, registry }, on = state.builtInTools) {
  const { store } = Object.assign(state, { store: detectStore() });
  const names = [
    ...(on.catalog && store ? ["search_products"] : []),
    ...(on.navigate ? ["navigate"] : []),
  ];
  return names.filter((name) => !registry.tools.has(name));
}

export class Python {
  /** Whether the page's scripts have run, have failed, or have had their time. */
  hasRun = false;
  #ran = () => {};
  firstRun = new Promise((resolve) => (this.#ran = () => resolve((this.hasRun = true))));
  /** @type {() => Promise<void>} What the start waits for. */
  hold = async () => {};
  /** @type {Promise<void> | undefined} */
  #held;
  /** @type {Failure[]} Why the page lacks some of its tools. */
  failures = [];
  /** @type {Set<(failure?: Failure) => void>} Told whenever `failures` changes. */
  watchers = new Set();
  /** @type {Promise<unknown> | undefined} */
  #scripts;
  /** @type {Promise<unknown> | undefined} */
  #builtIns;
  /** Whether the page's scripts are through. */
  #done = false;
  /** Whether PyScript has stopped for good. */
  #broken = false;
  /** @type {Promise<typeof import("./interpreter.js") & {url: string}> | undefined} */
  #loaded;
  /** Ends the wait that is under way. */
  #giveUp = () => {};
  #attempts = 0;
  #core;

  /** @param {import("../../loader/core.js").Core} core */
  constructor(core) {
    this.#core = core;
    this.packages = new Packages(core, () => this.#loaded);
    afterFirstAnswer(core, this.firstRun, async () => (await this.#loaded)?.fetchParts());
    core.pythonDone.then(() => (this.#done = true));
  }

  /**
   * Starts Python, once, as soon as the page has a use for it. Resolves when it has run, has failed,
   * or has had its time. It never rejects: the chat works without it.
   */
  async settled() {
    const core = this.#core;
    await core.parsed;
    await (this.#held ??= this.hold());
    if (pyTags().length) this.#scripts ??= this.#runScripts();
    await this.#scripts;
    if (wantedBuiltIns(core).length && !core.python) this.#builtIns ??= this.#startBuiltIns();
    await this.#builtIns;
    if (this.#scripts) this.#ran();
  }

  retry() {
    const again = Promise.all(this.failures.splice(0).map(({ again }) => again()));
    this.#tell();
    this.#scripts = this.#wait(again.then(() => this.#core.pythonDone));
  }

  /** @param {Failure} [failure] */
  #tell(failure) {
    for (const watcher of this.watchers) watcher(failure);
  }

  /** @type {(message: string, again: () => unknown) => Failure} */
  #fail(message, again) {
    const failure = { message, again };
    this.failures.push(failure);
    this.#tell(failure);
    return failure;
  }

  /** @type {(error: unknown, again?: () => unknown) => void} */
  #failToLoad(error, again = reload) {
    console.error("Pagehand: Python could not load.", error);
    this.#fail(`Python could not load. ${error}`, again);
    this.#broken ||= again === reload;
    this.#giveUp();
  }

  /** @param {Promise<unknown>} work */
  async #wait(work) {
    /** @type {Failure | undefined} */
    let late;
    /** @type {ReturnType<typeof setTimeout> | undefined} */
    let timer;
    await new Promise((end) => {
      this.#giveUp = () => end(0);
      const check = () => {
        // The time that packages take does not count.
        const left = Math.min(WAIT_MS, this.packages.busyAt + WAIT_MS - performance.now());
        if (left > 0) timer = setTimeout(check, left);
        else end((late = this.#fail(`Python has not run after ${WAIT_MS / 1000} s.`, () => {})));
      };
      timer = setTimeout(check, WAIT_MS);
      work.then(
        () => {
          this.failures = this.failures.filter((failure) => failure !== late);
          end(late && this.#tell());
        },
        (error) => this.#failToLoad(error),
      );
    });
    clearTimeout(timer);
  }

  #runScripts() {
    const starting = hasPyScript() ? [] : [this.#startPyScript()];
    return this.#wait(Promise.race([this.#core.pythonDone, ...starting]));
  }

  /**
   * Imports the SDK, which no script of the page's has done. It goes into the Python that those
   * scripts use, now or later, so that the page has only one.
   */
  async #startBuiltIns() {
    if (!this.#broken && (this.#scripts || !hasPyScript())) {
      const tag = document.createElement("script");
      tag.type = "py";
      tag.append(START_SDK);
      const ran = new Promise((resolve) => tag.addEventListener("py:done", resolve));
      document.head.append(tag);
      if (!this.#scripts) await (this.#scripts = this.#runScripts());
      else if (this.#done) await this.#wait(ran);
      // The visitor has waited long enough; the built-ins come when PyScript gets to them.
      if (!this.#done && !this.#broken) return;
    }
    if (this.#core.python) return;
    // The site's config has stopped PyScript, or the page's own PyScript has no SDK.
    await this.#wait(
      this.#interpreter().then(async ({ loadPyodide }) =>
        (await loadPyodide()).runPython(START_SDK),
      ),
    );
  }

  /** Resolves once its module is here, after any number of retries. */
  #interpreter() {
    return (this.#loaded ??= new Promise((resolve) => {
      const load = () => {
        // A browser remembers a failed import, so each new attempt needs a new URL.
        const url = `${this.#core.base}runtime/interpreter.js${this.#attempts++ ? `?${this.#attempts}` : ""}`;
        import(url).then(
          (module) => {
            const watch = () =>
              void module
                .attempt()
                .catch((/** @type {unknown} */ error) => this.#failToLoad(error, watch));
            watch();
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

  /** Rejects if PyScript cannot start; by itself it would only fall silent. Never resolves. */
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
    // This hook is turned into a string and evaluated, which would need `unsafe-eval`.
    hooks.worker.onBeforeRunAsync.clear();
    /** @type {Promise<void> | undefined} One wait for all of them keeps the scripts in their order. */
    let prepared;
    hooks.main.onReady.add(async (/** @type {unknown} */ _, /** @type {Element} */ tag) => {
      await (prepared ??= this.#prepare(sources, named));
      if (!tags.includes(tag)) await this.#prepare(await readSources([tag]));
    });
    hooks.main.onReady.add(
      watchScripts(
        (message, again) => this.#fail(message, again),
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
