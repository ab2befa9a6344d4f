/**
 * runtime/interpreter.js: Pyodide with the SDK installed. The page starts it with `attempt`, so that
 * its files download beside PyScript's and not after them.
 */

/* global RUNTIME_LAYOUT */
const LAYOUT = RUNTIME_LAYOUT;
const FOLDER = new URL(LAYOUT.python, import.meta.url).href;
const EMPTY_MODULE = Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0);
// The SDK comes last, so that a site's own packages win. `first` holds only `pyscript`.
const INSTALL = `import sys
sys.path = ["${LAYOUT.sdkPath}/first", *sys.path, "${LAYOUT.sdkPath}"]
import gc, pagehand._host.imports
sys.meta_path.append(pagehand._host.imports.Advice)
gc.freeze()
gc.enable()`;
// zipimport loads each module twice, the first time only to learn its file name. What the start
// makes is there to stay, so the garbage collector is spared all of it.
const PREPARE = `exec("""import functools, gc, zipimport
gc.disable()
zipimport._get_module_code = functools.lru_cache(1)(zipimport._get_module_code)
import asyncio""", {})`;

export const version = LAYOUT.version;
export const pyscript = `${FOLDER}pyscript/`;

let attempts = 0;
/** @type {(pyodide: import("pyodide").PyodideAPI) => void} */
let succeed;
const started = new Promise((resolve) => (succeed = resolve));

/** Rejects as soon as it is clear that Python will not start. It may then be called again. */
export const attempt = () => start(attempts++ ? `?${attempts}` : "").then(succeed);

/**
 * What PyScript calls. There is one Python, however often it is asked for.
 * @param {import("pyodide").PyodideConfig} [options]
 * @returns {Promise<import("pyodide").PyodideAPI>}
 */
export async function loadPyodide({ stdout, stderr, packages } = {}) {
  if (!attempts) await attempt();
  // It waits through failed attempts, since rejecting would throw into the site's page.
  const pyodide = await started;
  if (stdout) pyodide.setStdout({ batched: stdout });
  if (stderr) pyodide.setStderr({ batched: stderr });
  if (packages) await pyodide.loadPackage(packages);
  return pyodide;
}

/** @param {string} fresh A browser remembers a failed import, so each new attempt needs a new URL. */
async function start(fresh) {
  // Pyodide only warns, and then waits for ever, if its WebAssembly is forbidden or missing.
  await WebAssembly.compile(EMPTY_MODULE);
  const [pyodide, sdk] = await Promise.all([
    boot(fresh),
    get(LAYOUT.sdk).then((response) => response.arrayBuffer()),
    get(`${FOLDER}pyodide.asm.wasm`, "HEAD"),
  ]);
  await breathe();
  pyodide.FS.writeFile(LAYOUT.sdkPath, new Uint8Array(sdk));
  pyodide.pyimport("builtins").exec(INSTALL, pyodide.toPy({}));
  await breathe();
  return pyodide;
}

/** @type {(fresh: string) => Promise<import("pyodide").PyodideAPI>} */
async function boot(fresh) {
  const emscripten = import(`${FOLDER}pyodide.asm.mjs${fresh}`);
  const booted = import(`${FOLDER}pyodide.mjs${fresh}`).then(({ loadPyodide: load }) =>
    load({
      indexURL: FOLDER,
      packageBaseUrl: FOLDER,
      lockFileContents: LAYOUT.lock,
      /** @param {object} settings */
      async createPyodideModule(settings) {
        const module = await (await emscripten).default(settings);
        // Python is up, and Pyodide's own imports come next. The largest gets a step to itself.
        await breathe();
        module.API.rawRun(PREPARE);
        await breathe();
        return module;
      },
    }),
  );
  return (await Promise.all([booted, emscripten]))[0];
}

/** Lets the page paint and take input between two steps. A background tab would slow a timer. */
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
