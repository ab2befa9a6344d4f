/** Loads the site's packages when a script or a tool needs them. Until then it fetches nothing. */

import { chunk } from "../../protocol/chunk.js";

/**
 * @typedef {(text: string) => void} OnProgress
 * @typedef {Pick<typeof import("./interpreter.js"), "loadPyodide" | "fetchParts">} Interpreter
 */

const IMPORTS = "pagehand._host.imports";
// A screen reader reads the progress text aloud at each change, so it changes in large steps.
const PERCENT_STEP = 10;

/**
 * Returns the normalized package name of a requirement such as "Foo_Bar>=2".
 * @param {string} requirement
 */
const nameOf = (requirement) =>
  requirement
    .trim()
    .split(/[\s[<>=!~;(]/)[0]
    .toLowerCase()
    .replace(/[-_.]+/g, "-");

/** Tracks which packages are installed in the page's Python, and installs the missing ones. */
export class Packages {
  /** When the last load ended, by `performance.now()`. It is Infinity while a load is under way. */
  busyAt = -Infinity;
  /**
   * The packages that are installed, together with their dependencies.
   * @type {Set<string>}
   */
  #installed = new Set();
  /**
   * For each list of packages that a tool asked for: "" if it loaded, or else why it did not.
   * @type {Map<string, string>}
   */
  #problems = new Map();
  /** @type {Set<OnProgress>} */
  #listeners = new Set();
  #progress = "";
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #core;
  #interpreter;

  /**
   * @param {import("../../loader/core.js").Core} core
   * @param {() => Promise<Interpreter> | undefined} interpreter Returns undefined if the page runs
   *   its own PyScript.
   */
  constructor(core, interpreter) {
    this.#core = core;
    this.#interpreter = interpreter;
  }

  /**
   * Reports downloads while `work` lasts.
   * @type {<T>(work: Promise<T>, onProgress?: OnProgress) => Promise<T>}
   */
  watch(work, onProgress) {
    if (!onProgress) return work;
    if (this.#progress) onProgress(this.#progress);
    this.#listeners.add(onProgress);
    return work.finally(() => this.#listeners.delete(onProgress));
  }

  /**
   * Loads the packages that the page's scripts need before they can run.
   * @param {string[]} sources The scripts' code. Each package that they import at the top is
   *   loaded, if the site lists it.
   * @param {string[]} [named] The packages in PyScript's `packages` key.
   */
  async forScripts(sources, named = []) {
    const interpreter = await this.#interpreter();
    if (!interpreter) return;
    const pyodide = await interpreter.loadPyodide();
    const { modules, parts } = JSON.parse(
      pyodide.pyimport(IMPORTS).missing(JSON.stringify(sources)),
    );
    await interpreter.fetchParts(parts);
    if (!(modules.length || named.length)) return;
    const unlisted = await this.#load(interpreter, named, modules);
    // Only log this. The script may work without the package, and otherwise its import fails with
    // the same advice.
    if (unlisted) console.error("Pagehand: %s.", unlisted);
  }

  /**
   * Loads a tool's `packages`. A failure is recorded for `problem`, and the next call tries again.
   * @param {string[]} named
   */
  async forTool(named) {
    if (!this.problem(named)) return;
    let problem = "";
    try {
      const interpreter = await this.#interpreter();
      if (interpreter) problem = await this.#load(interpreter, named);
      if (problem) console.error("Pagehand: %s.", problem);
    } catch (error) {
      console.error("Pagehand: a tool's packages could not load.", error);
      problem =
        `its packages (${named.join(", ")}) could not be loaded; ` + `calling it again tries again`;
    }
    this.#problems.set(`${named}`, problem);
  }

  /**
   * Returns why a tool with these packages cannot run now, or "" if it can.
   * @param {string[]} named
   */
  problem(named) {
    return named.length
      ? (this.#problems.get(`${named}`) ?? "its packages have not loaded yet")
      : "";
  }

  /**
   * Downloads and installs packages. Loads run one at a time, since two may need the same file.
   * @param {Interpreter} interpreter
   * @param {string[]} named
   * @param {string[]} [modules] A script's missing imports. A load for a tool has none.
   * @returns {Promise<string>} A message about any of `named` that the site does not list, or "".
   */
  #load({ loadPyodide, fetchParts }, named, modules) {
    const load = async () => {
      this.busyAt = Infinity;
      const { base, state } = this.#core;
      /** @type {typeof import("./wheels.js")} */
      const wheels = await chunk("wheels.js", base);
      const manifest = await wheels.fetchManifest(base, state.key);
      const names = Object.keys(manifest).filter(
        (name) =>
          named.some((text) => nameOf(text) === name) ||
          manifest[name].imports.some((m) => modules?.includes(m)),
      );
      /** @param {number} share */
      const onProgress = (share) => {
        const percent = Math.floor((Math.min(share, 1) * 100) / PERCENT_STEP) * PERCENT_STEP;
        const text = `${names.join(", ")} ${percent}%`;
        if (text !== this.#progress) for (const listener of this.#listeners) listener(text);
        this.#progress = text;
      };
      const [files, pyodide] = await Promise.all([
        wheels.fetchWheels(
          base,
          wheels.wheelsFor(manifest, names, { except: this.#installed }),
          onProgress,
        ),
        loadPyodide(),
        // A package may import any standard module.
        names.length && fetchParts(),
      ]);
      await wheels.installPackages(pyodide, files, this.#installed);
      wheels.installOnImport(pyodide, manifest, this.#installed, ({ path }) =>
        wheels.fetchNow(`${base}packages/${path}`),
      );
      const imports = pyodide.pyimport(IMPORTS);
      if (!modules)
        for (const name of names) imports.warm(name, JSON.stringify(manifest[name].imports));
      const unlisted = named.filter((text) => !manifest[nameOf(text)]);
      return unlisted.length
        ? `\`packages\` of this site in pagehand.toml does not list ${unlisted.join(", ")}`
        : "";
    };
    const loaded = this.#queue.then(load).finally(() => {
      this.busyAt = performance.now();
      this.#progress = "";
    });
    this.#queue = loaded.catch(() => {});
    return loaded;
  }
}
