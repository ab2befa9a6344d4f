/**
 * The script of sandbox.html, which `http/sandbox.py` serves. The document is there to hand its policy
 * down to two workers, and to end them when it is removed. It hears only that the first has started.
 */

import { workerOf } from "./worker.js";

// A real origin means that the header was lost on the way.
if (origin === "null" && parent !== window) {
  onmessage = ({ source, data: { gate, runner }, ports }) => {
    if (source !== parent) return;
    onmessage = null;
    const [port] = ports;
    const refuse = () => port.postMessage({ type: "ended", why: "its worker could not start" });
    try {
      const worker = workerOf(gate, "gate.js");
      worker.onerror = refuse;
      worker.onmessage = () => worker.postMessage(runner, [port]);
    } catch {
      refuse();
    }
  };
}
