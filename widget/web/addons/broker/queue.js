// setTimeout fires at once for anything longer.
const LONGEST_TIMER_MS = 2 ** 31 - 1;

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
          const timer = setTimeout(next, Math.min(patienceMs, LONGEST_TIMER_MS));
          Promise.allSettled([result]).then(() => next(clearTimeout(timer)));
        }),
    );
    return result;
  };
}
