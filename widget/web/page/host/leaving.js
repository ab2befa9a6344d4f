/**
 * Tracks whether the visitor is leaving for another page, when browsers abort this page's requests.
 */

const TICK_MS = 50;
// A navigation may never happen, as with a download or "stay on this page". After this long, the
// page counts as staying.
const LEAVING_MS = 10000;

let leftAt = -Infinity;
let aborted = false;

/** Whether the page has recently begun to unload. */
export const leaving = () => performance.now() - leftAt < LEAVING_MS;

/**
 * Whether an error may come from a request that the browser aborted on leaving. This is false
 * during the task that starts the navigation, because an error there is the handler's own.
 */
export const aborting = () => aborted && leaving();

/**
 * Resolves once the page is not leaving. A page that is leaving starts no work; the next page will.
 */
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
