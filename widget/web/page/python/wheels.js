/**
 * Fetches a site's packages, and installs them. Neither step needs the other or the DOM, so the
 * page can fetch the files and post them to a worker that has no network.
 */

import { installWheel, unpackWheel } from "./internals.js";

export { fetchNow } from "./blocking.js";

/**
 * @typedef {{path: string, bytes: number, sharedLibrary: boolean}} Listed
 * @typedef {{needs: string[], mayUse: string[], imports: string[], file?: Listed}} Entry A package
 *   that comes with the SDK has no file.
 * @typedef {Record<string, Entry>} Manifest The site's packages by normalized name, as
 *   `pagehand_server/packages/published.py` writes them.
 * @typedef {Listed & {name: string, imports: string[]}} Wheel
 * @typedef {Wheel & {data: Uint8Array}} Fetched
 */

// A download may take as long as it needs, but fails if no bytes arrive for this long.
const STALL_MS = 30000;
const IMPORTS = "pagehand._host.imports";

/**
 * Fetches the list of the site's packages.
 * @param {string} base The assistant's address.
 * @param {string} [key] The site's key, if it is known yet.
 * @returns {Promise<Manifest>}
 */
export async function fetchManifest(base, key) {
  const path = key ? `sites/${encodeURIComponent(key)}.json` : "any-site.json";
  const data = await download(`${base}packages/${path}`, "no-cache");
  return Object.assign(Object.create(null), JSON.parse(new TextDecoder().decode(data)));
}

/**
 * Returns the wheels of these packages and of all that they depend on, dependencies first.
 * @param {Manifest} manifest
 * @param {string[]} names Keys of the manifest.
 * @param {{except: Set<string>, optional?: boolean}} options With `optional`, the packages that
 *   they may use count as dependencies.
 * @returns {Wheel[]}
 */
export function wheelsFor(manifest, names, { except, optional }) {
  const seen = new Set();
  /** @type {(name: string) => Wheel[]} */
  const withNeeds = (name) => {
    if (seen.has(name)) return [];
    seen.add(name);
    const { needs, mayUse, imports, file } = manifest[name];
    const own = file && !except.has(name) ? [{ ...file, name, imports }] : [];
    return [...[...needs, ...(optional ? mayUse : [])].flatMap(withNeeds), ...own];
  };
  return names.flatMap(withNeeds);
}

/**
 * Downloads wheels.
 * @param {string} base
 * @param {Wheel[]} files
 * @param {(share: number) => void} [onProgress]
 * @returns {Promise<Fetched[]>}
 */
export async function fetchWheels(base, files, onProgress) {
  const total = files.reduce((sum, { bytes }) => sum + bytes, 0);
  let received = 0;
  /** @type {((bytes: number) => void) | undefined} */
  let count = (bytes) => onProgress?.((received += bytes) / total);
  if (total) count(0);
  const fetched = files.map(async (file) => {
    const url = `${base}packages/${file.path}`;
    let data = await download(url, "default", (bytes) => count?.(bytes));
    // A file of the wrong size would stay in the browser's cache for a year, so fetch it afresh.
    if (data.length !== file.bytes) data = await download(url, "reload");
    if (data.length !== file.bytes)
      throw new Error(`${url} has ${data.length} bytes, not ${file.bytes}.`);
    return { ...file, data };
  });
  return Promise.all(fetched).finally(() => (count = undefined));
}

/**
 * Installs downloaded packages into an interpreter, in order.
 * @param {import("pyodide").PyodideAPI} pyodide
 * @param {Fetched[]} files
 * @param {Set<string>} installed The interpreter's packages. This adds to it.
 */
export async function installPackages(pyodide, files, installed) {
  for (const file of files) {
    if (installed.has(file.name)) continue;
    await installWheel(pyodide, file.path, file.data, file.sharedLibrary);
    noteInstalled(pyodide, file, installed);
  }
  pyodide.pyimport("importlib").invalidate_caches();
}

/**
 * Makes Python install a package of the manifest when any code first imports it. That is how a
 * package gets its optional dependencies, as pydantic does email-validator.
 * @param {import("pyodide").PyodideAPI} pyodide
 * @param {Manifest} manifest
 * @param {Set<string>} installed The interpreter's packages. This adds to it.
 * @param {(wheel: Wheel) => Uint8Array} take Returns a wheel's bytes at once, or throws.
 */
export function installOnImport(pyodide, manifest, installed, take) {
  pyodide.pyimport(IMPORTS).install_on_import((/** @type {string} */ module) => {
    const names = Object.keys(manifest).filter((name) => manifest[name].imports.includes(module));
    const files = wheelsFor(manifest, names, { except: installed });
    for (const file of files) {
      unpackWheel(pyodide, file.path, take(file), file.sharedLibrary);
      noteInstalled(pyodide, file, installed);
    }
    return files.length > 0;
  });
}

/** @type {(pyodide: import("pyodide").PyodideAPI, wheel: Wheel, installed: Set<string>) => void} */
function noteInstalled(pyodide, { name, imports }, installed) {
  installed.add(name);
  pyodide.pyimport(IMPORTS).installed(JSON.stringify(imports));
}

/**
 * @type {(url: string, cache: RequestCache, count?: (bytes: number) => void) =>
 *   Promise<Uint8Array>}
 */
async function download(url, cache, count) {
  const controller = new AbortController();
  const startStallTimer = () =>
    setTimeout(() => controller.abort(new Error("It has stalled.")), STALL_MS);
  let timer = startStallTimer();
  try {
    const response = await fetch(url, { cache, signal: controller.signal });
    if (!response.ok || !response.body) throw new Error(`It answered ${response.status}.`);
    const reader = response.body.getReader();
    const chunks = [];
    for (let read; !(read = await reader.read()).done;) {
      clearTimeout(timer);
      timer = startStallTimer();
      chunks.push(read.value);
      count?.(read.value.length);
    }
    return new Uint8Array(await new Blob(chunks).arrayBuffer());
  } catch (cause) {
    throw new Error(`${url} could not be downloaded. ${/** @type {Error} */ (cause).message}`, {
      cause,
    });
  } finally {
    clearTimeout(timer);
  }
}
