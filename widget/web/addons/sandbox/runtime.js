/**
 * Fetches Python's files for the sandbox. They have the same addresses as for the page's own
 * Python, so they usually come from the browser's cache.
 */

/* global RUNTIME_LAYOUT */
const LAYOUT = RUNTIME_LAYOUT;
const PARTS = LAYOUT.parts.slice(0, LAYOUT.commonParts);
const PATHS = {
  loader: `${LAYOUT.python}pyodide.mjs`,
  emscripten: `${LAYOUT.python}pyodide.asm.mjs`,
  wasm: `${LAYOUT.python}pyodide.asm.wasm`,
  stdlib: `${LAYOUT.python}python_stdlib.zip`,
  sdk: LAYOUT.sdk,
  ...Object.fromEntries(PARTS.map(({ path }) => [path, path])),
};

/**
 * @typedef {{files: Record<string, ArrayBuffer>, sdkPath: string, parts: typeof LAYOUT.parts, lock:
 *   object}} Runtime
 */

/**
 * Fetches a URL, and throws unless the response is a success.
 * @param {string} url
 */
export async function get(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} answered ${response.status}.`);
  return response;
}

/**
 * Downloads all that the runner needs to start Python.
 * @type {(base: string) => Promise<Runtime>}
 */
export async function fetchRuntime(base) {
  const files = Object.entries(PATHS).map(async ([name, path]) => [
    name,
    await (await get(`${base}runtime/${path}`)).arrayBuffer(),
  ]);
  return {
    files: Object.fromEntries(await Promise.all(files)),
    sdkPath: LAYOUT.sdkPath,
    parts: PARTS,
    lock: LAYOUT.lock,
  };
}
