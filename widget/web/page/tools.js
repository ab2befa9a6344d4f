/** Puts the page's tools together: the host, its providers, Python, and the add-ons. */

import { chunk } from "../protocol/chunk.js";
import { Analysis } from "./analysis.js";
import { Forms } from "./forms.js";
import { Host } from "./host/host.js";
import { javascriptProvider } from "./javascript/provider.js";
import { joinOperations } from "./operations.js";
import { Declarations } from "./python/declarations.js";
import { beginsAtRest, chatOf, Python } from "./python/lifecycle.js";
import { pythonProvider } from "./python/provider.js";
import { Runtime } from "./python/start.js";

/**
 * @typedef {object} Page What an add-on gets to work with. Add-ons are separate bundles, so they
 *   cannot import these objects.
 * @property {import("../loader/core.js").Core} core
 * @property {Host} host
 * @property {Python} python
 * @property {string[]} [imageOrigins] The origins from which a card's image may load. It is set
 *   once the frame has said hello.
 *
 * @typedef {ReturnType<typeof createTools>} Tools
 */

/**
 * Creates the host and its providers, and starts loading the add-ons.
 * @param {import("../loader/core.js").Core} core
 */
export function createTools(core) {
  /** @type {Runtime} */
  const runtime = new Runtime(core, () => python);
  /** @type {Python} */
  const python = new Python({
    parsed: core.parsed,
    chat: () => chatOf(core),
    // If the tag has no key, the frame may be waiting for Python to supply one, so Python cannot
    // wait.
    mayHold: async () =>
      core.options.load !== "eager" && !!core.state.key && !!(await declarations.ahead()),
    runtime,
  });
  const { packages } = runtime;
  /** @type {Host} */
  const host = new Host(core, {
    python: pythonProvider(core, (id, result) => host.presume(id, result), packages),
    javascript: javascriptProvider(core),
  });
  const declarations = new Declarations(core, python, host.providers.python);
  /** @type {Page} */
  const page = { core, host, python };
  const addOns = Promise.all(
    core.addOns.map((name) =>
      chunk(`${name}.js`, core.base)
        .then(({ start }) => void start(page))
        .catch((error) => console.error("Pagehand: %s.js could not load.", name, error)),
    ),
  );
  const analysis = new Analysis(page);
  const forms = new Forms(page);

  if (!beginsAtRest(core)) python.wake();
  else if (!core.session.read().open) {
    // Hovering over the launcher normally wakes Python by loading page.js. That file has loaded
    // already, so listen for the hover here.
    const button = core.launcher.box.querySelector("button");
    for (const event of ["pointerenter", "focus"]) {
      button?.addEventListener(event, () => python.wake());
    }
  }
  core.listeners.add((event) =>
    python.noteActivity({ idle: core.state.status === "idle", called: event === "call" }),
  );

  /**
   * Waits for Python if a Python tool is about to be called, or if no declarations can stand in for
   * it.
   * @param {string | undefined} tool
   */
  async function pythonFor(tool) {
    python.wake();
    await forms.ready();
    if (tool && (await host.findForm(tool))) return;
    const callsPython = tool && typeof core.registry.tools.get(tool) !== "object";
    if (callsPython || !(await declarations.ahead())) await python.needed();
  }

  return {
    page,
    host,
    python,
    declarations,
    analysis,
    forms,

    /**
     * Tells the tools of the frame through which the site's API is reached, or that there is none.
     * @param {import("../protocol/rpc.js").Peer} [frame]
     */
    joinApi: (frame) => joinOperations(page, () => runtime.startForOperations(), frame),

    /** Follows a change of the chat's state, which may be a reason to start Python. */
    update: () => python.update(),

    /** Records that the visitor has turned to the chat, so that Python can start. */
    wake: () => python.wake(),

    /**
     * Resolves once `tool` can be called or, without a tool, once the tools can be offered with a
     * message.
     * @param {string | undefined} tool
     * @param {(text: string) => void} [onProgress] Told how far a download has come.
     */
    async ready(tool, onProgress) {
      await Promise.all([packages.watch(pythonFor(tool), onProgress), addOns]);
      // Only now is it known whether Python has switched analysis on.
      await analysis.checked;
      if (tool) await host.prepare(tool, onProgress);
    },
  };
}
