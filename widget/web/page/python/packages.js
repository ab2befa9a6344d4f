/** Loads the site's packages when a script or a tool needs them. Until then it fetches nothing. */

import { chunk } from "../../protocol/chunk.js";

/**
 * @typedef {(text: string) => void} OnProgress
 * @typedef {Pick<typeof import("./interpreter.js"), "loadPyodide" | "fetchParts">} Interpreter
 */

const IMPORTS = "pagehand._host.imports";
// The waiting line is read aloud each time that it changes.
const PERCENT_STEP = 10;

/** @param {string} requirement */
const nameOf = (requirement) =>
  requirement
    .trim()
    .split(/[\s[<>=!~;(]/)[0]
    .toLowerCase()
    .replace(/[-_.]+/g, "-");

export class Packages {
  /** When a load was last under way. */
  busyAt = -Infinity;
  /** @type {Set<string>} Installed, with all that they need. */
  #installed = new Set();
  /** @type {Map<string, string>} By a tool's list: "" once it has loaded, or why it has not. */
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
   * @param {() => Promise<Interpreter> | undefined} interpreter None, under a page's own PyScript.
   */
  constructor(core, interpreter) {
    this.#core = core;
    this.#interpreter = interpreter;
  }

  /** @type {<T>(work: Promise<T>, onProgress?: OnProgress) => Promise<T>} Reports downloads while `work` lasts. */
  watch(work, onProgress) {
    if (!onProgress) return work;
    if (this.#progress) onProgress(this.#progress);
    this.#listeners.add(onProgress);
    return work.finally(() => this.#listeners.delete(onProgress));
  }

  /**
   * @param {string[]} sources Whatever these import at their top is loaded, if the site lists it.
   * @param {string[]} [named] From PyScript's `packages` key.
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
    // The script may do without it, and if not, its import says the same.
    if (unlisted) console.error("Pagehand: %s.", unlisted);
  }

  /** @param {string[]} named A tool's `packages`. A failure is kept for `problem`, and the next call tries again. */
  async forTool(named) {
    if (!this.problem(named)) return;
    let problem = "";
    try {
      const interpreter = await this.#interpreter();
      if (interpreter) problem = await this.#load(interpreter, named);
      if (problem) console.error("Pagehand: %s.", problem);
    } catch (error) {
      console.error("Pagehand: a tool's packages could not load.", error);
      problem = `its packages (${named.join(", ")}) could not be loaded; calling it again tries again`;
    }
    this.#problems.set(`${named}`, problem);
  }

  /** @param {string[]} named Why a tool with these packages cannot run now, if it cannot. */
  problem(named) {
    return named.length
      ? (this.#problems.get(`${named}`) ?? "its packages have not loaded yet")
      : "";
  }

  /**
   * One at a time, since two may need the same file.
   * @param {Interpreter} interpreter
   * @param {string[]} named
   * @param {string[]} [modules] A script's missing imports. Without them, it is for a tool.
   * @returns {Promise<string>} What to say about those of `named` that the site does not list.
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
        wheels.fetchPackages(base, manifest, names, { except: this.#installed, onProgress }),
        loadPyodide(),
        // A package may import any standard module.
        names.length && fetchParts(),
      ]);
      await wheels.installPackages(pyodide, files);
      const imports = pyodide.pyimport(IMPORTS);
      for (const { name } of files) {
        this.#installed.add(name);
        imports.installed(JSON.stringify(manifest[name].imports));
      }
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
