// setTimeout fires at once for anything longer.
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** @type {(ring: () => void, ms: number) => () => void} Returns what stops it. */
export function timer(ring, ms) {
  const id = setTimeout(ring, Math.min(ms, LONGEST_TIMER_MS));
  return () => clearTimeout(id);
}

/** Runs tasks one at a time, in the order they came. */
export function createQueue() {
  /** @type {Promise<unknown>} */
  let last = Promise.resolve();
  /**
   * @template T
   * @param {() => Promise<T>} task
   * @param {number} [patienceMs] How long after its start the next task goes ahead regardless.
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
