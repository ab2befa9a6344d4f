/**
 * The entry point of runtime/interpreter.js: Pyodide with the SDK installed. The page starts it
 * with `attempt`, so that Pyodide's files download at the same time as PyScript's, and not after
 * them.
 */

import { chunk } from "../../protocol/chunk.js";
import { importEarly, prepareStart } from "./internals.js";
import { Parts, findParts } from "./parts.js";

/* global RUNTIME_LAYOUT */
const LAYOUT = RUNTIME_LAYOUT;
const FOLDER = new URL(LAYOUT.python, import.meta.url).href;
const EMPTY_MODULE = Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0);
// The SDK comes last on the path, so that a site's own packages win. The folder `first` holds only
// `pyscript`.
const FIND_SDK = `import sys
sys.path = ["${LAYOUT.sdkPath}/first", *sys.path, "${LAYOUT.sdkPath}"]`;
const FINISH = `import gc, sys, pagehand._host.imports
sys.meta_path.append(pagehand._host.imports.Advice)
gc.freeze()
gc.enable()`;
// The slow imports of the start: Pyodide's, and then the SDK's. Each module comes after those that
// it imports, so that every step is short and the page can respond between steps.
const PYODIDE_IMPORTS = [
  "typing",
  "inspect",
  "traceback",
  "logging",
  "socket",
  "subprocess",
  "asyncio",
  "pathlib",
  "zipfile",
  "tempfile",
];
const SDK_IMPORTS = [
  "dataclasses",
  "pagehand._contract.declaration",
  "pagehand._runtime.tool",
  "pagehand",
  "pagehand._host.browser",
];
// After this much work, the start pauses to let the page paint and take input.
const BREATH_MS = 25;

const partUrls = LAYOUT.parts.map(({ path }) => new URL(path, import.meta.url).href);
const parts = new Parts(partUrls, LAYOUT.commonParts);
/** Downloads the part of the SDK that runs the operations of a site's API. */
export const fetchOperations = () => parts.fetch(Infinity, LAYOUT.commonParts);
/** Downloads the parts of the standard library that the start leaves out. */
export const fetchParts = parts.fetch.bind(parts);
/** The version of Pyodide. */
export const version = LAYOUT.version;
/** The address of the folder that holds PyScript. */
export const pyscript = `${FOLDER}pyscript/`;

let attempted = false;
/** @type {(pyodide: import("pyodide").PyodideAPI) => void} */
let succeed;
const started = new Promise((resolve) => (succeed = resolve));

/**
 * Tries to start Python. Rejects as soon as it is clear that Python will not start, and may then be
 * called again.
 */
export function attempt() {
  attempted = true;
  return start().then(succeed);
}

/**
 * PyScript calls this in place of Pyodide's own `loadPyodide`. Every call gets the same
 * interpreter.
 * @param {import("pyodide").PyodideConfig} [options]
 * @returns {Promise<import("pyodide").PyodideAPI>}
 */
export async function loadPyodide({ stdout, stderr, packages } = {}) {
  if (!attempted) await attempt();
  // Keep waiting through failed attempts, because a rejection would be thrown into the site's page.
  const pyodide = await started;
  if (stdout) pyodide.setStdout({ batched: stdout });
  if (stderr) pyodide.setStderr({ batched: stderr });
  if (packages) await pyodide.loadPackage(packages);
  return pyodide;
}

async function start() {
  // If WebAssembly is forbidden, or its file is missing, Pyodide only warns and then waits for
  // ever. So test for both here: by compiling an empty module, and by the HEAD request below.
  await WebAssembly.compile(EMPTY_MODULE);
  const [pyodide, sdk] = await Promise.all([
    boot(),
    get(LAYOUT.sdk).then((response) => response.arrayBuffer()),
    get(`${FOLDER}pyodide.asm.wasm`, "HEAD"),
    parts.needed(),
  ]);
  await breathe();
  pyodide.FS.writeFile(LAYOUT.sdkPath, new Uint8Array(sdk));
  /** @param {string} source */
  const run = (source) => pyodide.pyimport("builtins").exec(source, pyodide.toPy({}));
  run(FIND_SDK);
  await inSteps(SDK_IMPORTS, (name) => run(`import ${name}`));
  findParts(pyodide, LAYOUT.parts, (index) => parts.take(index));
  run(FINISH);
  await breathe();
  return pyodide;
}

/** @returns {Promise<import("pyodide").PyodideAPI>} */
async function boot() {
  const emscripten = chunk("pyodide.asm.mjs", FOLDER);
  const booted = chunk("pyodide.mjs", FOLDER).then(({ loadPyodide: load }) =>
    load({
      indexURL: FOLDER,
      packageBaseUrl: FOLDER,
      lockFileContents: LAYOUT.lock,
      // Pause between the two longest steps: linking the WebAssembly, and starting Python.
      fsInit: breathe,
      /** @param {object} settings */
      async createPyodideModule(settings) {
        const module = await (await emscripten).default(settings);
        // Python is up, and Pyodide's own imports come next.
        await breathe();
        prepareStart(module);
        await inSteps(PYODIDE_IMPORTS, (name) => importEarly(module, name));
        await breathe();
        return module;
      },
    }),
  );
  return (await Promise.all([booted, emscripten]))[0];
}

/**
 * Runs `step` for each name, and pauses for the page whenever `BREATH_MS` have passed.
 * @type {(names: string[], step: (name: string) => void) => Promise<void>}
 */
async function inSteps(names, step) {
  let since = performance.now();
  for (const name of names) {
    if (performance.now() - since > BREATH_MS)
      since = await breathe().then(() => performance.now());
    step(name);
  }
}

/**
 * Lets the page paint and take input. This uses a message, because a background tab slows timers.
 */
function breathe() {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(0);
  });
}

/** @param {string} path */
async function get(path, method = "GET") {
  const response = await fetch(new URL(path, import.meta.url), { method });
  if (!response.ok) throw new Error(`${response.url} answered ${response.status}.`);
  return response;
}
