/** Whether the visitor is on the way to another page. Browsers then abort this one's requests. */

const TICK_MS = 50;
// A navigation can come to nothing: a download, a "stay on this page".
const LEAVING_MS = 10000;

let leftAt = -Infinity;
let aborted = false;

export const leaving = () => performance.now() - leftAt < LEAVING_MS;

/** An error in the very task that leaves the page is the handler's own, not an aborted request's. */
export const aborting = () => aborted && leaving();

/** A page on its way out starts nothing: the next page will. */
export async function staying() {
  while (leaving()) await new Promise((wake) => setTimeout(wake, TICK_MS));
}

addEventListener("beforeunload", () => {
  aborted = leaving();
  leftAt = performance.now();
  setTimeout(() => (aborted = true));
});
addEventListener("pagehide", () => {
  aborted = true;
  leftAt = performance.now();
});
addEventListener("pageshow", ({ persisted }) => persisted && (leftAt = -Infinity));
