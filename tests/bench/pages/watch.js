// Records when the tools are registered and the first call returns, and the page's longest freeze
// until then. The Long Tasks API misses WebAssembly's start, so a freeze is a gap between a timer's
// ticks.
window.registered = new Promise((resolve) =>
  new PerformanceObserver((marks) => resolve(marks.getEntries()[0].startTime)).observe({
    type: "mark",
  }),
);
let [last, freeze] = [performance.now(), 0];
window.longestFreeze = () => {
  freeze = Math.max(freeze, performance.now() - last);
  last = performance.now();
  return freeze;
};
const timer = setInterval(window.longestFreeze, 10);

window.watched = new Promise((resolve, reject) => {
  async function finish() {
    const figures = { freeze: window.longestFreeze(), returned: last };
    clearInterval(timer);
    resolve({ ...figures, registered: await window.registered });
  }
  setTimeout(reject, 90000, new Error("No call has returned."));
  if (!window.Pagehand) window.registered.then(finish);
  window.Pagehand?.on("call", ({ state, result }) => {
    if (state === "succeeded") finish();
    else if (state !== "running") reject(new Error(JSON.stringify(result)));
  });
});
