/**
 * Every use that Pagehand makes of private parts of Pyodide and of its Python. After an upgrade of
 * Pyodide, check each use against the new source, and then change `CHECKED_WITH`. Until then,
 * `test_internals.py` fails.
 */

/** The version of Pyodide against which this file was last checked. */
export const CHECKED_WITH = "314.0.8";

// Two savings at the start. zipimport loads each module twice, the first time only to learn its
// file name, so the last load is cached. The objects made at the start are never freed, so the
// garbage collector is off until `interpreter.js` has finished.
const PREPARE = `exec("""import functools, gc, zipimport
gc.disable()
zipimport._get_module_code = functools.lru_cache(1)(zipimport._get_module_code)""", {})`;

/**
 * Applies the savings above. Call it when Python is running but Pyodide has not finished loading.
 * @param {any} module Emscripten's module.
 */
export const prepareStart = (module) => void module.API.rawRun(PREPARE);

/**
 * Imports a Python module when Python is running but Pyodide has not finished loading.
 * @type {(module: any, name: string) => void}
 */
export const importEarly = (module, name) => void module.API.rawRun(`__import__("${name}")`);

/**
 * Unpacks a wheel and compiles its shared libraries, as `loadPackage` does after its download.
 * @type {(pyodide: any, name: string, data: Uint8Array, sharedLibrary: boolean) => Promise<void>}
 */
export const installWheel = ({ _api }, name, data, sharedLibrary) =>
  _api.install(data, name, folderFor(_api, sharedLibrary));

/**
 * Unpacks a wheel without waiting. Python then compiles each shared library as it imports it.
 * @type {(pyodide: any, name: string, data: Uint8Array, sharedLibrary: boolean) => void}
 */
export const unpackWheel = ({ _api }, name, data, sharedLibrary) =>
  void _api.package_loader.unpack_buffer.callKwargs({
    buffer: data,
    filename: name,
    extract_dir: folderFor(_api, sharedLibrary),
  });

/** @type {(api: any, sharedLibrary: boolean) => unknown} */
const folderFor = (api, sharedLibrary) =>
  api.package_loader.get_install_dir(sharedLibrary ? "dynlib" : "site");

/**
 * Calls `callPromising` without its usual delay. Pyodide posts itself a message to get an empty
 * stack, which is needless here: the caller runs in a microtask, whose stack is empty already.
 * @type {(pyodide: any, callable: import("pyodide/ffi").PyCallable, data: unknown) => void}
 */
export function callPromisingNow({ _api }, callable, data) {
  const { scheduleCallback } = _api;
  _api.scheduleCallback = (/** @type {() => void} */ resume) => resume();
  callable.callPromising(data);
  _api.scheduleCallback = scheduleCallback;
}

/**
 * Sets the function that Pyodide calls when the interpreter has crashed.
 * @type {(pyodide: any, callback: () => void) => void}
 */
export const onFatal = ({ _api }, callback) => void (_api.on_fatal = callback);
