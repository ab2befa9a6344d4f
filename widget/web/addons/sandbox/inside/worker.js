/** @param {string} source From a `data:` URL, since an opaque origin cannot start a module from a blob. */
export const workerOf = (source) => new Worker(`data:text/javascript,${encodeURIComponent(source)}`, { type: "module" });
