/** Puts the page's tools together: the host, its providers, Python, and the add-ons. */

import { chunk } from "../protocol/chunk.js";
import { Analysis } from "./analysis.js";
import { Host } from "./host/host.js";
import { javascriptProvider } from "./javascript/provider.js";
import { Cue } from "./python/cue.js";
import { Declarations } from "./python/declarations.js";
import { pythonProvider } from "./python/provider.js";
import { Python } from "./python/start.js";

/**
 * @typedef {object} Page What an add-on, which is bundled apart, gets to work with.
 * @property {import("../loader/core.js").Core} core
 * @property {Host} host
 * @property {Python} python
 * @property {string[]} [imageOrigins] Where a card's image may load from, once the frame has said.
 *
 * @typedef {ReturnType<typeof createTools>} Tools
 */

/** @param {import("../loader/core.js").Core} core */
export function createTools(core) {
  const python = new Python(core);
  /** @type {Host} */
  const host = new Host(core, {
    python: pythonProvider(core, (id, result) => host.presume(id, result), python.packages),
    javascript: javascriptProvider(core),
  });
  const declarations = new Declarations(core, python, host.providers.python);
  const cue = new Cue(core, python, declarations);
  /** @type {Page} */
  const page = { core, host, python };
  const addOns = core.addOns.map((name) =>
    chunk(`${name}.js`, core.base)
      .then(({ start }) => void start(page))
      .catch((error) => console.error("Pagehand: %s.js could not load.", name, error)),
  );
  const analysis = new Analysis(page);

  return {
    page,
    host,
    python,
    declarations,
    analysis,

    /** Follows a change of the chat's state, which may be a reason to start Python. */
    update: () => cue.update(),

    /** The visitor has turned to the chat. */
    wake: () => cue.wake(),

    /**
     * Resolves once a tool can be called, or else once the tools can be offered with a message.
     * @param {string | undefined} tool
     * @param {(text: string) => void} [onProgress] Hears how far a download has come.
     */
    async ready(tool, onProgress) {
      await Promise.all([python.packages.watch(cue.ready(tool), onProgress), ...addOns]);
      await analysis.checked;
      if (tool) await host.prepare(tool, onProgress);
    },
  };
}
