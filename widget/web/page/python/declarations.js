/** `data-declarations`: the page's Python tools as `pagehand check` saw them. They stand in until Python has run. */

import { format } from "../../../../sdk/pagehand/_contract/rules.json";
import { upgraded } from "../../protocol/approval.js";
import { parseExact } from "../../protocol/json.js";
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

/** @param {unknown} data As JSON, whatever the order of its keys. */
const canonical = (data) =>
  JSON.stringify(data, (_, value) =>
    value?.constructor === Object
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value,
  );

/** @param {Declaration} tool */
const whole = ({ description, parameters, options }) =>
  canonical([description, parameters, options]);

/**
 * Whether a call that was chosen and approved as `declared` means the same to `tool`. That may have
 * more parameters, since it checks the arguments itself. It may also have gained or lost a
 * `confirm: false`, since the host checks that a call which needs approval has it.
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
      names.map((name) => properties?.[name]),
      { ...schema, required: undefined },
    ]);
  return meaning(declared) === meaning(tool);
}

export class Declarations {
  /** @type {Map<string, Promise<File | undefined>>} By address, which a page may change at a sign-in. */
  #files = new Map();
  /** @type {Promise<Declaration[] | undefined> | undefined} Those that the model last chose from. */
  #offered;
  /** @type {Promise<Record<string, Declaration> | undefined> | undefined} */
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

  /** Python's tools, if a message can leave without waiting for it. */
  async ahead() {
    const { base, state, registry } = this.#core;
    await this.#core.parsed;
    // A page with no Python has nothing to stand in for, so it does not wait for the file.
    if (this.#python.hasRun || !pyTags().length) return;
    const file = await this.#file();
    if (!file || file.edited || this.#python.hasRun) return;
    // The first message must carry the user and the context that the script is about to give.
    if (file.introducesVisitor) return;
    // Python may yet name another user than the last, which would end the conversation.
    if (this.#core.session.awaitsName) return;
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
    // Of two tools with one name, only running the scripts tells which stays.
    return tools.some(({ name }) => typeof registry.tools.get(name) === "object")
      ? undefined
      : tools;
  }

  /** @param {import("../host/host.js").Host} host What the model may choose from now. */
  async offer(host) {
    const declared = await (this.#offered = this.ahead());
    if (!declared && this.#core.options.declarations) await this.#python.whenReady();
    const tools = await host.tools();
    return declared
      ? [...declared, ...tools.filter(({ language }) => language !== "python")]
      : tools;
  }

  /**
   * @param {string} name
   * @returns {Promise<(tool: Declaration) => boolean>} Whether a call of that name may run this tool.
   */
  async guard(name) {
    // A call that an earlier page has left may have been chosen from the file.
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

  /** @param {import("../host/host.js").Provider} provider */
  async #compare(provider) {
    const [file, listed] = await Promise.all([this.#file(), provider.list()]);
    if (!file || this.#python.failures.length) return;
    const differences = file.tools
      .filter(({ name }) => !listed.some((tool) => tool.name === name))
      .map(({ name }) => `${name} was not registered`);
    for (const tool of listed) {
      const declared = file.tools.find(({ name }) => name === tool.name);
      if (declared ? whole(declared) !== whole(tool) : !tool.options.builtIn) {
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

/** @type {(url: string) => Promise<File | undefined>} */
async function read(url) {
  try {
    const response = await get(url);
    if (!response.ok) throw new Error(`It answered ${response.status}.`);
    const file = parseExact(await response.text());
    /** @param {Declaration} tool */
    const sound = (tool) => tool?.name && tool.parameters?.type === "object" && tool.options;
    if (!FORMATS.includes(file?.format) || !file.builtInTools || !file.tools?.every?.(sound)) {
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

/** @param {Response} file Whoever edits a script and reloads expects their new tool in the next answer. */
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
