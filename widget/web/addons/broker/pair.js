/**
 * Two ends that act as MessagePorts, but deliver within the same task. A result therefore reaches
 * the frame as early as without the broker, even if the handler's last act was to leave the page.
 * @returns {MessagePort[]}
 */
export function portPair() {
  /** @type {any[]} */
  const ends = [0, 1].map((side) => ({
    /** @param {string} data */
    postMessage: (data) => queueMicrotask(() => ends[1 - side].onmessage({ data, ports: [] })),
  }));
  return ends;
}
