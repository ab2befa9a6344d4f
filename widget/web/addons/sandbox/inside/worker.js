/**
 * An opaque origin cannot load a module from a blob. The name keeps the whole source out of each stack trace.
 * @type {(source: string, name: string) => string}
 */
export const moduleUrl = (source, name) =>
  `data:text/javascript,${encodeURIComponent(`${source}\n//# sourceURL=${name}`)}`;

/** @type {(source: string, name: string) => Worker} */
export const workerOf = (source, name) => new Worker(moduleUrl(source, name), { type: "module" });
