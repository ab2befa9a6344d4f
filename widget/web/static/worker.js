/**
 * The entry point of static/worker.js, which runs the server's own Python in the browser, and gives
 * it storage and an embedder.
 */

import { watchDownloads } from "./downloads.js";
import { loadEmbedder } from "./embedder.js";
import { Store } from "./store.js";

const folder = new URL("..", import.meta.url);

/** @param {unknown} cause */
const fail = (cause) => postMessage({ failure: String(cause) });

self.onmessage = ({ data: { key, settings } }) => start(key, settings).catch(fail);

/**
 * @param {string} key
 * @param {import("./types.js").Settings} settings
 */
async function start(key, settings) {
  watchDownloads(folder, settings.sizes, (bytes) => postMessage(bytes), fail);
  /** @param {string} name */
  const get = async (name) => {
    const response = await fetch(new URL(`static/${name}`, folder));
    if (!response.ok) throw new Error(`${response.url} answered ${response.status}.`);
    return response;
  };
  /** @param {string} name */
  const bytes = async (name) => (await get(name)).arrayBuffer();
  const [pyodide, embed, code, library] = await Promise.all([
    loadPython(new URL(settings.interpreter, folder)),
    loadEmbedder(get, settings.maxTokens),
    bytes("worker.zip"),
    bytes(`libraries/${key}.zip`),
  ]);
  pyodide.unpackArchive(code, "zip");

  const store = new Store(folder, settings.retentionDays);
  // As in the page, only strings pass between JavaScript and Python.
  const browser = {
    /** @type {(text: string) => Promise<string>} */
    embed: async (text) => JSON.stringify(await embed(text)),
    /** @type {(token: string, record: string) => Promise<void>} */
    add: (token, record) => store.add(token, JSON.parse(record)),
    /**
     * @type {(token: string, change: (conversation: string) => string | undefined) =>
     *   Promise<void>}
     */
    change: async (token, change) => {
      await store.change(token, (record) => {
        const changed = record && change(record.conversation);
        return changed ? JSON.parse(changed) : undefined;
      });
    },
  };
  pyodide.FS.writeFile("library.zip", new Uint8Array(library));
  const { start } = pyodide.pyimport("pagehand_server.static.worker");
  const answer = start(browser, JSON.stringify(settings), key, "library.zip");

  self.onmessage = async ({ data: { id, request } }) => {
    try {
      postMessage({
        id,
        answer: JSON.parse(await answer(request.path, request.token, request.tab, request.body)),
      });
    } catch (error) {
      fail(error);
    }
  };
  postMessage({ ready: true });
}

/**
 * @param {URL} url
 * @returns {Promise<import("pyodide").PyodideAPI>}
 */
async function loadPython(url) {
  const { loadPyodide, fetchParts } = await import(url.href);
  // Fetch the whole standard library now. The server's code needs much of it, and a later download
  // would show no progress.
  return (await Promise.all([loadPyodide(), fetchParts()]))[0];
}
