/** A queue that runs tasks one at a time, and a timer that is safe for any delay. */

// setTimeout fires at once if its delay is longer than this.
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/**
 * Calls `ring` after `ms`. Returns a function that cancels the timer.
 * @type {(ring: () => void, ms: number) => () => void}
 */
export function timer(ring, ms) {
  const id = setTimeout(ring, Math.min(ms, LONGEST_TIMER_MS));
  return () => clearTimeout(id);
}

/** Returns a function that runs the tasks given to it one at a time, in the order they came. */
export function createQueue() {
  /** @type {Promise<unknown>} */
  let last = Promise.resolve();
  /**
   * @template T
   * @param {() => Promise<T>} task
   * @param {number} [patienceMs] If this task has run for so long, the next one starts anyway.
   */
  return (task, patienceMs = LONGEST_TIMER_MS) => {
    const turn = last;
    const result = turn.then(task);
    last = turn.then(
      () =>
        new Promise((next) => {
          const stop = timer(() => next(0), patienceMs);
          Promise.allSettled([result]).then(stop).then(next);
        }),
    );
    return result;
  };
}
