/** Joins the page's tools to a port: directly, or through the broker that an add-on brings. */

import { runPython } from "../python/start.js";
import { serveTools } from "../javascript/runner.js";

/**
 * @typedef {import("../../loader/names.js").Language} Language
 * @typedef {import("../javascript/runner.js").Calls} Calls
 * @typedef {object} Wiring What page.js lends to the add-ons, which are bundled apart from it.
 * @property {import("../../loader/core.js").Core} core
 * @property {Calls} calls
 * @property {(language: Language, port: MessagePort, calls: Calls) => void} connect
 * @property {() => Promise<void>} settled Once the page's Python has run, failed or had its time.
 * @property {import("../../addons/broker/broker.js").Broker} [broker] Made by the first add-on to start.
 */

/**
 * @param {import("../../loader/core.js").Core} core
 * @param {Calls} calls
 * @returns {(language: Language, port: MessagePort) => void}
 */
export function createProviders(core, calls) {
  /** @type {Wiring} */
  const wiring = {
    core,
    calls,
    connect: (language, port, helpers) =>
      language === "python" ? core.python?.(port, helpers) : serveTools(port, core, helpers),
    settled: () => runPython(core),
  };
  const starting = core.addOns.map(async (name) => {
    try {
      (await import(`${core.base}${name}.js`)).start(wiring);
    } catch (error) {
      console.error("Pagehand: %s.js could not load.", name, error);
    }
  });
  return async (language, port) => {
    // A port keeps its messages until someone listens.
    if (starting.length) await Promise.all(starting);
    if (wiring.broker) wiring.broker.serve(language, port);
    else wiring.connect(language, port, calls);
  };
}
