/**
 * A window event that each listener hears once, even if the listener is added after the event.
 *
 * No moment is late enough to fire an ordinary event, because Python starts only when the visitor
 * turns to the chat. Firing twice would repeat the event for the earlier listeners. So
 * `window.addEventListener` is wrapped, to learn of listeners that are added late.
 */

/** @typedef {EventListenerOrEventListenerObject} Listener */

/**
 * Starts tracking the listeners for an event of this type.
 * @param {string} type
 * @returns {() => void} A function that fires the event. Only its first call has an effect.
 */
export function lastingEvent(type) {
  const event = new CustomEvent(type);
  let fired = false;
  /** @type {Map<Listener, AbortSignal | undefined>} */
  const waiting = new Map();
  /** @type {WeakSet<Listener>} */
  const heard = new WeakSet();

  /**
   * Whether the listener should hear the event now. This is true at most once for each listener.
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
 * Wraps a method of the window, to report the listeners for one type of event. The method otherwise
 * works as before.
 * @param {"addEventListener" | "removeEventListener"} method
 * @param {string} type
 * @param {(listener: Listener, options?: AddEventListenerOptions) => void} report
 */
function watch(method, type, report) {
  const own = Object.hasOwn(window, method) ? window[method] : undefined;
  /** @type {(this: unknown, ...given: any[]) => void} */
  window[method] = function (...given) {
    const target = this ?? window;
    // Look the method up each time, since error trackers and zone.js may wrap the prototype's
    // later.
    Reflect.apply(own ?? EventTarget.prototype[method], target, given);
    if (target === window && given[0] === type && given[1]) report(given[1], given[2]);
  };
}
