/**
 * Reads the file that `data-declarations` names, in which `pagehand check` has listed the page's
 * Python tools. With that list, a message can be sent before Python has started.
 */

import { format } from "../../../../sdk/pagehand/_contract/rules.json";
import { upgraded } from "../../protocol/approval.js";
import { canonical, parseExact } from "../../protocol/json.js";
import { awaitsName } from "../naming.js";
import { pyTags, wantedBuiltIns } from "./start.js";

/**
 * @typedef {import("../../protocol/types.js").Declaration} Declaration
 */

/**
 * @typedef {object} File
 * @property {Record<string, boolean>} builtInTools The built-in tools that the script switches.
 * @property {Declaration[]} tools
 * @property {boolean} [introducesVisitor] The script calls `identify` or `set_context` as it loads.
 * @property {boolean} edited A script of the page is newer than the file.
 */

const FORMATS = [1, format];
const FETCH_MS = 5000;

/**
 * Returns all of a declaration but its name, as text to compare.
 * @param {Declaration} tool
 */
const comparable = ({ description, parameters, options }) =>
  canonical([description, parameters, options]);

/**
 * Returns a schema without its titles, which only label a card's fields.
 * @param {unknown} schema
 */
const untitled = (schema) =>
  parseExact(
    JSON.stringify(schema, (key, value) =>
      key === "title" && typeof value === "string" ? undefined : value,
    ),
  );

/**
 * Whether a call that was chosen and approved for `declared` means the same to the real `tool`. The
 * real tool may have more parameters, since it checks the arguments itself. It may also have gained
 * or lost `confirm: false`, since the host checks that a call which needs approval has it.
 * @type {(declared: Declaration, tool: Declaration) => boolean}
 */
function meansTheSame(declared, tool) {
  const names = Object.keys(declared.parameters.properties ?? {});
  /** @param {Declaration} each */
  const meaning = ({
    parameters: { properties, ...schema },
    options: { readOnly, confirm, files },
  }) =>
    canonical([
      readOnly,
      confirm || false,
      files,
      untitled(names.map((name) => properties?.[name])),
      untitled({ ...schema, required: undefined }),
    ]);
  return meaning(declared) === meaning(tool);
}

/** Decides when the declared tools can stand in for Python's own list. */
export class Declarations {
  /**
   * The fetched files, by address. A page may change the address at a sign-in.
   * @type {Map<string, Promise<File | undefined>>}
   */
  #files = new Map();
  /**
   * The declared tools that were last offered to the model.
   * @type {Promise<Declaration[] | undefined> | undefined}
   */
  #offered;
  /**
   * The declarations of the built-in tools, by name, from built-ins.json.
   * @type {Promise<Record<string, Declaration> | undefined> | undefined}
   */
  #builtIns;
  #core;
  #python;

  /**
   * @param {import("../../loader/core.js").Core} core
   * @param {import("./lifecycle.js").Python} python
   * @param {import("../host/host.js").Provider} provider
   */
  constructor(core, python, provider) {
    this.#core = core;
    this.#python = python;
    if (core.options.declarations) python.firstRun().then(() => this.#compare(provider));
  }

  /**
   * Resolves to the declared Python tools if a message can be sent without waiting for Python, and
   * otherwise to undefined.
   */
  async ahead() {
    const { base, state, registry } = this.#core;
    await this.#core.parsed;
    // A page without Python scripts needs no declarations, so do not wait for the file.
    if (this.#python.hasRun || !pyTags().length) return;
    const file = await this.#file();
    if (!file || file.edited || this.#python.hasRun) return;
    // The first message must carry the user and the context that the script is about to give.
    if (file.introducesVisitor) return;
    // Python may yet name a different user, which would end the conversation. So wait for Python.
    if (awaitsName(this.#core.session)) return;
    /** @type {Record<string, boolean>} */
    const on = state.builtInTools;
    // The sandbox describes the page's tools by their result types, which only Python knows.
    if (file.builtInTools.analysis ?? on.analysis) return;
    const wanted = wantedBuiltIns(this.#core, { ...on, ...file.builtInTools });
    const names = wanted.filter((name) => !file.tools.some((tool) => tool.name === name));
    if (names.length)
      this.#builtIns ??= get(`${base}built-ins.json`)
        .then((response) => response.json())
        .catch(() => {});
    const builtIns = names.length ? await this.#builtIns : {};
    if (!builtIns) return;
    const tools = [...file.tools, ...names.map((name) => builtIns[name])];
    // If a JavaScript tool has the same name as a Python tool, only running the scripts shows which
    // one wins.
    return tools.some(({ name }) => typeof registry.tools.get(name) === "object")
      ? undefined
      : tools;
  }

  /**
   * Returns the tools that the model may choose from now.
   * @param {import("../host/host.js").Host} host
   */
  async offer(host) {
    const declared = await (this.#offered = this.ahead());
    if (!declared && this.#core.options.declarations) await this.#python.whenReady();
    const tools = await host.tools();
    return declared
      ? [...declared, ...tools.filter(({ language }) => language !== "python")]
      : tools;
  }

  /**
   * Guards against running a tool that differs from the declaration that the model chose.
   * @param {string} name
   * @returns {Promise<(tool: Declaration) => boolean>} A test of whether a call of that name may
   *   run a given tool.
   */
  async guard(name) {
    // If this page has offered nothing yet, the call comes from an earlier page, where the model
    // may have chosen it from the file.
    const declared = (this.#offered ? await this.#offered : (await this.#file())?.tools)?.find(
      (tool) => tool.name === name,
    );
    return (tool) => !declared || meansTheSame(declared, tool);
  }

  #file() {
    const url = this.#core.options.declarations;
    if (!url) return;
    if (!this.#files.has(url))
      this.#files.set(
        url,
        this.#core.parsed.then(() => read(url)),
      );
    return this.#files.get(url);
  }

  /**
   * Warns in the console if the file differs from the tools that Python really registered.
   * @param {import("../host/host.js").Provider} provider
   */
  async #compare(provider) {
    const [file, listed] = await Promise.all([this.#file(), provider.list()]);
    if (!file || this.#python.failures.length) return;
    const differences = file.tools
      .filter(({ name }) => !listed.some((tool) => tool.name === name))
      .map(({ name }) => `${name} was not registered`);
    for (const tool of listed) {
      const declared = file.tools.find(({ name }) => name === tool.name);
      if (declared ? comparable(declared) !== comparable(tool) : !tool.options.builtIn) {
        differences.push(`${tool.name} ${declared ? "has changed" : "is not declared"}`);
      }
    }
    if (!differences.length) return;
    const advice = "Write it again with `pagehand check --declarations`.";
    console.warn(
      "Pagehand: %s",
      `${this.#core.options.declarations} is stale: ${differences.join(", ")}. ${advice}`,
    );
  }
}

/**
 * Fetches and checks the file. If it is unusable, logs why and resolves to undefined.
 * @type {(url: string) => Promise<File | undefined>}
 */
async function read(url) {
  try {
    const response = await get(url);
    if (!response.ok) throw new Error(`It answered ${response.status}.`);
    const file = parseExact(await response.text());
    /** @param {Declaration} tool */
    const isWellFormed = (tool) => tool?.name && tool.parameters?.type === "object" && tool.options;
    if (
      !FORMATS.includes(file?.format) ||
      !file.builtInTools ||
      !file.tools?.every?.(isWellFormed)
    ) {
      throw new Error("It is not what `pagehand check --declarations` writes.");
    }
    const tools = /** @type {Declaration[]} */ (file.tools).map((tool) => ({
      ...tool,
      options: upgraded(tool.options, file.format),
    }));
    return { ...file, tools, edited: await editedSince(response) };
  } catch (error) {
    console.error(
      "Pagehand: %s",
      `data-declarations=${url} is of no use, so messages wait for Python. ${error}`,
    );
  }
}

/**
 * Whether a script is newer than the declarations file. This is checked only on a reload, when a
 * developer who has edited a script expects the new tool in the next answer.
 * @param {Response} file
 */
async function editedSince(file) {
  const [load] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  if (load?.type !== "reload") return false;
  /** @param {Response | void} response */
  const modified = (response) => Date.parse(response?.headers.get("Last-Modified") ?? "");
  const urls = pyTags().flatMap((tag) => tag.getAttribute("src") ?? []);
  const scripts = await Promise.all(urls.map((url) => get(url).catch(() => {})));
  return scripts.some((script) => modified(script) > modified(file));
}

/** @param {string} url */
const get = (url) => fetch(url, { cache: "no-cache", signal: AbortSignal.timeout(FETCH_MS) });
