/**
 * All that Pagehand uses of Pyodide's, and its Python's, private parts. After an upgrade, check each
 * against the new source and then change `CHECKED_WITH`. Until then `test_internals.py` fails.
 */

export const CHECKED_WITH = "314.0.8";

// zipimport loads each module twice, the first time only to learn its file name. What the start
// makes is there to stay, so the garbage collector is spared all of it.
const PREPARE = `exec("""import functools, gc, zipimport
gc.disable()
zipimport._get_module_code = functools.lru_cache(1)(zipimport._get_module_code)""", {})`;

/** @param {any} module Emscripten's, when Python is up and Pyodide is not. */
export const prepareStart = (module) => void module.API.rawRun(PREPARE);

/** @type {(module: any, name: string) => void} Likewise. */
export const importEarly = (module, name) => void module.API.rawRun(`__import__("${name}")`);

/**
 * What `loadPackage` does once it has the bytes: it unpacks, and compiles the shared libraries.
 * @type {(pyodide: any, name: string, data: Uint8Array, sharedLibrary: boolean) => Promise<void>}
 */
export const installWheel = ({ _api }, name, data, sharedLibrary) =>
  _api.install(data, name, _api.package_loader.get_install_dir(sharedLibrary ? "dynlib" : "site"));

/**
 * `callPromising` posts a message to wait for an empty stack, but a microtask has one too.
 * @type {(pyodide: any, callable: import("pyodide/ffi").PyCallable, data: unknown) => void}
 */
export function callPromisingNow({ _api }, callable, data) {
  const { scheduleCallback } = _api;
  _api.scheduleCallback = (/** @type {() => void} */ resume) => resume();
  callable.callPromising(data);
  _api.scheduleCallback = scheduleCallback;
}

/** @type {(pyodide: any, callback: () => void) => void} For when the interpreter has crashed. */
export const onFatal = ({ _api }, callback) => void (_api.on_fatal = callback);
