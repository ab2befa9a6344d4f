/** The types that the frame and the worker of a static export share. */

/**
 * What `pagehand export` writes into frame.html. Paths start from the assistant's folder.
 * @typedef {object} Settings
 * @property {Record<string, {frame: import("../protocol/types.js").Site}>} sites By key.
 * @property {string} release Changes with the worker's Python.
 * @property {number} retentionDays
 * @property {string} interpreter The module that has `loadPyodide`.
 * @property {number} maxTokens
 * @property {Record<string, number>} sizes The sizes of the large files, for the progress bar. A
 *   host may compress a file or omit its length.
 */

/**
 * @typedef {{path: string, token: string, tab: string, body: string}} ApiRequest
 * @typedef {{status: number, type: string, body: string}} ApiAnswer
 */

export {};
