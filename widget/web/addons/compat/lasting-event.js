/**
 * A window event that each listener hears once, however late it is added.
 *
 * No moment to fire is late enough: Python starts only when the visitor shows intent. Firing again
 * would repeat it for the others. So `window.addEventListener` is wrapped, to learn of latecomers.
 */

/** @typedef {EventListenerOrEventListenerObject} Listener */

/**
 * @param {string} type
 * @returns {() => void} Fires the event, the first time that it is called.
 */
export function lastingEvent(type) {
  const event = new CustomEvent(type);
  let fired = false;
  /** @type {Map<Listener, AbortSignal | undefined>} */
  const waiting = new Map();
  /** @type {WeakSet<Listener>} */
  const heard = new WeakSet();

  /**
   * Whether the listener is due to hear the event. It never is again.
   * @param {Listener} listener
   */
  function due(listener) {
    const aborted = waiting.get(listener)?.aborted;
    return waiting.delete(listener) && !aborted && !!heard.add(listener);
  }

  watch("addEventListener", type, (listener, options) => {
    if (heard.has(listener)) return;
    waiting.set(listener, options?.signal);
    if (!fired) return;
    queueMicrotask(() => {
      if (!due(listener)) return;
      if (typeof listener === "function") listener.call(window, event);
      else listener.handleEvent(event);
    });
  });
  watch("removeEventListener", type, (listener) => waiting.delete(listener));

  return () => {
    if (fired) return;
    fired = true;
    [...waiting.keys()].forEach(due);
    dispatchEvent(event);
  };
}

/**
 * Reports the window's listeners for one type of event. The method still does all that it did.
 * @param {"addEventListener" | "removeEventListener"} method
 * @param {string} type
 * @param {(listener: Listener, options?: AddEventListenerOptions) => void} report
 */
function watch(method, type, report) {
  const own = Object.hasOwn(window, method) ? window[method] : undefined;
  /** @type {(this: unknown, ...given: any[]) => void} */
  window[method] = function (...given) {
    const target = this ?? window;
    // Looked up each time, since error trackers and zone.js may wrap the prototype's later.
    Reflect.apply(own ?? EventTarget.prototype[method], target, given);
    if (target === window && given[0] === type && given[1]) report(given[1], given[2]);
  };
}
