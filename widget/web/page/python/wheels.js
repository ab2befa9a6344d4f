/**
 * Fetches a site's packages, and installs them. Neither step needs the other or the DOM, so the
 * page can fetch the files and post them to a worker that has no network.
 */

import { installWheel } from "./internals.js";

/**
 * @typedef {{path: string, bytes: number, sharedLibrary: boolean}} Listed
 * @typedef {Record<string, {needs: string[], imports: string[], file?: Listed}>} Manifest The
 *   site's packages by normalized name, as `pagehand_server/packages/published.py` writes them. A
 *   package that comes with the SDK has no file.
 * @typedef {Listed & {name: string, data: Uint8Array}} Fetched
 */

// A download may take as long as it needs, but fails if no bytes arrive for this long.
const STALL_MS = 30000;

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
 * Downloads these packages and all that they depend on. The result lists dependencies first.
 * @param {string} base
 * @param {Manifest} manifest
 * @param {string[]} names Keys of the manifest.
 * @param {{except?: Iterable<string>, onProgress?: (share: number) => void}} [options]
 * @returns {Promise<Fetched[]>}
 */
export async function fetchPackages(base, manifest, names, { except, onProgress } = {}) {
  const [seen, had] = [new Set(), new Set(except)];
  /** @type {(name: string) => (Listed & {name: string})[]} */
  const withNeeds = (name) => {
    if (seen.has(name)) return [];
    seen.add(name);
    const { needs, file } = manifest[name];
    return [...needs.flatMap(withNeeds), ...(file && !had.has(name) ? [{ ...file, name }] : [])];
  };
  const files = names.flatMap(withNeeds);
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
 */
export async function installPackages(pyodide, files) {
  for (const { path, data, sharedLibrary } of files)
    await installWheel(pyodide, path, data, sharedLibrary);
  pyodide.pyimport("importlib").invalidate_caches();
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
