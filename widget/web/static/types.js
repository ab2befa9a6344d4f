/**
 * What `pagehand export` writes into frame.html. Paths start from the assistant's folder.
 * @typedef {object} Settings
 * @property {Record<string, {frame: import("../protocol/types.js").Site}>} sites By key.
 * @property {string} release Changes with the worker's Python.
 * @property {number} retentionDays
 * @property {string} interpreter The module that has `loadPyodide`.
 * @property {number} maxTokens
 * @property {Record<string, number>} sizes Of the large files. A host may compress, or not say.
 */

/**
 * @typedef {{path: string, token: string, tab: string, body: string}} ApiRequest
 * @typedef {{status: number, type: string, body: string}} ApiAnswer
 */

export {};
