/** Starts workers and loads modules from source text, inside the sandbox. */

/**
 * Returns a data URL for a module, because an opaque origin cannot load one from a blob. `name`
 * stands for the module in stack traces, which would otherwise quote the whole URL.
 * @type {(source: string, name: string) => string}
 */
export const moduleUrl = (source, name) =>
  `data:text/javascript,${encodeURIComponent(`${source}\n//# sourceURL=${name}`)}`;

/**
 * Starts a module worker from its source.
 * @type {(source: string, name: string) => Worker}
 */
export const workerOf = (source, name) => new Worker(moduleUrl(source, name), { type: "module" });
