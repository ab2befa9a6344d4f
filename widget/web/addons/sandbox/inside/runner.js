/**
 * The worker in which the model's code runs. Once that code has started, nothing here can be
 * trusted.
 */

import { onFatal } from "../../../page/python/internals.js";
import { findParts } from "../../../page/python/parts.js";
import { installOnImport, installPackages, wheelsFor } from "../../../page/python/wheels.js";
import { ARGUMENT_CHARS, HEAP_BYTES, TEXT_CHARS } from "../limits.js";
import { capMemory, checkIsolation, silenceConsole, stripGlobals } from "./confine.js";
import source from "./notebook.py";
import { moduleUrl } from "./worker.js";

/** @type {(message: object) => void} */
const post = postMessage.bind(globalThis);
/** @type {import("pyodide").PyodideAPI} */
let pyodide;
/** @type {any} A `Notebook`, from notebook.py. */
let notebook;
/**
 * The packages that the page has sent and that are not installed yet, by name.
 * @type {Map<string, Uint8Array>}
 */
const waiting = new Map();
/** @type {Set<string>} */
const installed = new Set();

/** @type {(file: ArrayBuffer, name: string) => Promise<any>} */
const load = (file, name) => import(moduleUrl(new TextDecoder().decode(file), name));

/**
 * Starts Pyodide from the files that the page has sent, since this worker has no network.
 * @param {import("../runtime.js").Runtime} runtime
 */
async function boot({ files, sdkPath, parts, lock }) {
  const wasm = new Uint8Array(files.wasm);
  capMemory(wasm, HEAP_BYTES);
  silenceConsole();
  globalThis.fetch = async (url) =>
    `${url}`.endsWith(".wasm")
      ? new Response(wasm, { headers: { "Content-Type": "application/wasm" } })
      : new Response(files.stdlib);
  const [{ loadPyodide }, emscripten] = await Promise.all([
    load(files.loader, "pyodide.mjs"),
    load(files.emscripten, "pyodide.asm.mjs"),
  ]);
  pyodide = await loadPyodide({
    indexURL: "sandbox:/",
    lockFileContents: lock,
    createPyodideModule: emscripten.default,
  });
  onFatal(pyodide, () => post({ type: "crashed" }));
  pyodide.FS.writeFile(sdkPath, new Uint8Array(files.sdk));
  pyodide.pyimport("sys").path.append(sdkPath);
  findParts(pyodide, parts, (index) => new Uint8Array(files[parts[index].path]));
  pyodide.FS.mkdir("/files");
  const globals = pyodide.toPy({ __name__: "notebook" });
  pyodide.runPython(source, { globals, filename: "notebook.py" });
  notebook = globals.get("Notebook")(
    (/** @type {string} */ json) => post(JSON.parse(json)),
    TEXT_CHARS,
    ARGUMENT_CHARS,
  );
  stripGlobals();
}

/**
 * Installs the packages that are named. The other files wait until some code imports them.
 * @param {object} job
 * @param {import("../../../page/python/wheels.js").Manifest} job.manifest
 * @param {string[]} job.names
 * @param {import("../../../page/python/wheels.js").Fetched[]} job.files
 */
async function install({ manifest, names, files }) {
  for (const { name, data } of files) waiting.set(name, data);
  const named = wheelsFor(manifest, names, { except: installed });
  const fetched = named.map((wheel) => ({ ...wheel, data: take(wheel) }));
  await installPackages(pyodide, fetched, installed);
  installOnImport(pyodide, manifest, installed, take);
}

/** @param {{name: string}} wheel */
function take({ name }) {
  const data = waiting.get(name);
  if (!data) throw new Error("It loads once an import statement in the code names it.");
  waiting.delete(name);
  return data;
}

/**
 * The jobs that prepare for a run. Each is answered with the message "done".
 * @type {Record<string, (job: any) => unknown>}
 */
const JOBS = {
  check: checkIsolation,
  boot,
  install,
  file: ({ name, data, first }) => notebook.write(`/files/${name}`, data, first),
};

addEventListener("message", async ({ data }) => {
  if (data.type === "answer") return notebook.answer(data.id, data.succeeded, data.result);
  if (data.type === "run") return notebook.start(data.code);
  let error = "";
  try {
    await JOBS[data.type](data);
  } catch (cause) {
    error = String(cause).slice(0, TEXT_CHARS);
  }
  post({ type: "done", output: "", error });
});
// `os._exit` unwinds the whole stack, skipping the code that would report the end of the run.
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  if (event.reason?.name === "Exit") post({ type: "crashed" });
});
addEventListener("error", (event) => {
  event.preventDefault();
  post({ type: "crashed" });
});
