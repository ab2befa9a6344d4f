/**
 * Confines the runner beyond what the document's Content-Security-Policy does. These functions
 * verify that policy, cap the memory, and remove globals.
 */

// The globals that stay: the language's own, and those that Pyodide needs once it has started. Any
// API that browsers add later is removed, since it is not listed.
const KEPT = new Set(
  `globalThis self undefined NaN Infinity Object Function Array Number Boolean String Symbol BigInt
  Date RegExp Promise Proxy Reflect JSON Math Intl Iterator Map Set WeakMap WeakSet WeakRef
  FinalizationRegistry Error AggregateError EvalError RangeError ReferenceError SyntaxError
  TypeError URIError ArrayBuffer DataView Int8Array Int16Array Int32Array Uint8Array
  Uint8ClampedArray Uint16Array Uint32Array Float16Array Float32Array Float64Array BigInt64Array
  BigUint64Array isFinite isNaN parseFloat parseInt decodeURIComponent encodeURIComponent
  WebAssembly TextDecoder TextEncoder MessageChannel AbortController AbortSignal setTimeout
  clearTimeout queueMicrotask performance crypto console`.split(/\s+/),
);
const MEMORY_SECTION = 5;
const PAGE_BYTES = 65536;

/**
 * Throws unless this worker is under the document's policy. Each attempt would succeed without the
 * policy, and none needs the network.
 */
export async function checkIsolation() {
  /** @type {Record<string, () => unknown>} */
  const attempts = {
    fetch: () => fetch("data:,"),
    import: () => import(URL.createObjectURL(new Blob([], { type: "text/javascript" }))),
    eval: () => Reflect.construct(Function, [""]),
    storage: () => indexedDB.open("pagehand-probe"),
  };
  for (const [name, attempt] of Object.entries(attempts)) {
    const [{ status }] = await Promise.allSettled([(async () => attempt())()]);
    if (status === "fulfilled") throw new Error(`${name} is not blocked`);
  }
  if (origin !== "null") throw new Error("it has an origin");
}

/**
 * Lowers the maximum memory in a WebAssembly module's bytes, in place. The browser then refuses to
 * grow the memory beyond it, whichever code asks.
 * @param {Uint8Array} wasm
 * @param {number} bytes
 */
export function capMemory(wasm, bytes) {
  let at = 8;
  // Reads one LEB128 number, the variable-length integer of the WebAssembly format.
  const read = () => {
    let number = 0;
    for (let shift = 0, more = true; more; shift += 7) {
      number += (wasm[at] & 127) * 2 ** shift;
      more = wasm[at++] > 127;
    }
    return number;
  };
  while (at < wasm.length && wasm[at++] !== MEMORY_SECTION) {
    const size = read();
    at += size;
  }
  const [, count, hasMaximum] = [read(), read(), read(), read()];
  if (count !== 1 || hasMaximum !== 1) throw new Error("Python's memory has no maximum to lower");
  const start = at;
  read();
  // LEB128 allows padding, so the new maximum fills the same bytes and nothing after it moves.
  for (let next = start, pages = bytes / PAGE_BYTES; next < at; next++, pages >>= 7) {
    wasm[next] = (pages & 127) | (next < at - 1 ? 128 : 0);
  }
}

/**
 * Disables the console. Some browsers write a worker's console on the page's thread, so a flood of
 * output would freeze the page.
 */
export function silenceConsole() {
  for (const name in console) Reflect.set(console, name, () => {});
}

/**
 * Deletes every global that is not in `KEPT`, because the policy does not govern every API.
 * `Worker` goes too, so the code cannot get a fresh set of globals.
 */
export function stripGlobals() {
  const { userAgent, language } = navigator;
  /**
   * Stop at this prototype, because message ports need its methods.
   * @type {unknown}
   */
  const shared = EventTarget.prototype;
  for (let scope = globalThis; scope !== shared; scope = Object.getPrototypeOf(scope)) {
    for (const name of Object.getOwnPropertyNames(scope))
      if (!KEPT.has(name)) Reflect.deleteProperty(scope, name);
  }
  Object.assign(globalThis, { navigator: { userAgent, language } });
}
