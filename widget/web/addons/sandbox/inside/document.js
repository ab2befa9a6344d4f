/**
 * The script of sandbox.html, which the server serves with a strict policy. The document exists so
 * that the two workers inherit that policy, and end when the document is removed. It only starts
 * the gate and hands it the page's port.
 */

import { workerOf } from "./worker.js";

// Start nothing unless the origin is opaque. A real origin means that the sandbox header was lost.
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
