/**
 * signs.js: looks for signs of a sign-in or a sign-out, on a site that does not say who its user
 * is.
 *
 * Pagehand cannot see such a site's login. So once a tool has acted as the visitor, `unnamed.js`
 * stamps the conversation with the id of a watch that all tabs share, and from then on every page
 * fetches this file. A sign in any tab ends the watch, and `loader/user.js` then ends the stamped
 * conversations.
 *
 * If the visitor leaves a page before this file has run, that page counts as one without the chat,
 * which is a sign in itself. So a login on that page cannot be missed.
 */

import { pageLoad } from "../loader/era.js";
import { createRecord } from "../loader/record.js";

/**
 * @typedef {"form" | "password" | "redirect" | "absence"} Sign "absence" means that the tab visited
 *   a page without the chat, where a login would go unseen.
 */

/** When this tab last left a page that has the chat, and for which address. */
const departure = createRecord("sessionStorage", "pagehand-departure");

// When Back restores a page, it shows within this time after the previous page was left.
const RESTORE_MS = 300;

/** @type {number | undefined} When the visitor last left this very page. */
let leftAt;
let isListening = false;

/**
 * Starts listening for signs, and checks how the visitor arrived at this page.
 * @param {import("../loader/core.js").Core} core
 * @param {{restoredAt?: number}} [arrival] When Back restored this page, if it did. The object is
 *   given only if the watch was already on when the page was shown.
 */
export function watchForSigns({ watch, user }, arrival) {
  /** @param {Sign | undefined} sign */
  function see(sign) {
    if (!sign || !watch.read().id) return;
    watch.write({ sign });
    user.catchUp();
  }
  if (!isListening) listen(see, () => !!watch.read().id);
  isListening = true;
  if (!arrival) return;
  const { restoredAt } = arrival;
  see(restoredAt ? signOnRestore(restoredAt) : signOnLoad(Date.now() - performance.now()));
  // Clear the departure, so that a duplicate of this tab does not take it for its own.
  departure.write({});
}

/**
 * Looks for a sign in the arrival at a page that Back restored from the back/forward cache.
 * @type {(shownAt: number) => Sign | undefined}
 */
function signOnRestore(shownAt) {
  const { at } = departure.read();
  if (at && (at === leftAt || at < shownAt - RESTORE_MS)) return "absence";
}

/**
 * Looks for a sign in the arrival at a page that was loaded afresh.
 * @type {(beganAt: number) => Sign | undefined}
 */
function signOnLoad(beganAt) {
  const { at, to } = departure.read();
  // A page starts loading before the previous page unloads. So if this load began after the last
  // page with the chat had unloaded, a page without the chat came in between.
  if (at < beganAt && !pageLoad.redirectCount) return "absence";
  // `redirectCount` omits redirects through another origin, such as single sign-on. Detect those by
  // comparing where the visitor was going with where they arrived.
  const isDiverted = to && to.split("#")[0] !== pageLoad.name.split("#")[0];
  if (pageLoad.redirectCount || isDiverted) return "redirect";
  // A tab that has had no page with the chat may have come from the site's login page.
  const isFromSite = history.length > 1 && document.referrer.startsWith(`${location.origin}/`);
  if (!at && isFromSite && pageLoad.type === "navigate") return "absence";
}

/**
 * Listens for posted forms, typed passwords and redirects, and records when the page is left.
 * @type {(see: (sign: Sign) => void, isWatching: () => boolean) => void}
 */
function listen(see, isWatching) {
  /** @type {string | undefined} Where a link or a script is taking the visitor. */
  let destination;
  /** @type {string | undefined} The link that was last followed. */
  let link;

  window.navigation?.addEventListener("navigate", (event) => {
    const staysHere = event.destination.sameDocument || event.downloadRequest !== null;
    destination = staysHere ? undefined : event.destination.url;
    // Unlike the events below, `navigate` also reports a form inside a shadow root.
    if (event.formData) see("form");
  });
  addEventListener("pagehide", () => {
    if (isWatching()) departure.write({ at: (leftAt = Date.now()), to: destination });
    destination = undefined;
  });

  // `form.submit()` fires only `formdata`, as does a script that builds a FormData to post itself.
  for (const type of ["submit", "formdata"]) {
    addEventListener(type, (event) => isPosted(event) && see("form"), true);
  }
  addEventListener(
    "input",
    (event) => isPassword(event.composedPath()[0]) && see("password"),
    true,
  );

  // A router such as Turbo fetches the page that a link leads to, and follows its redirect itself.
  /** @param {Event} event */
  const noteLink = (event) =>
    (link = event.composedPath().find((node) => node instanceof HTMLAnchorElement)?.href);
  addEventListener("click", noteLink, true);
  new PerformanceObserver((requests) => {
    const entries = /** @type {PerformanceResourceTiming[]} */ (requests.getEntries());
    if (entries.some(({ name, redirectStart }) => redirectStart && name === link)) see("redirect");
  }).observe({ type: "resource" });
}

/**
 * Whether the event's form uses POST. The attribute is read because a control named "method" would
 * hide the form's property.
 * @param {Event} event
 */
function isPosted(event) {
  const { submitter } = /** @type {SubmitEvent} */ (event);
  const form = /** @type {Element} */ (event.target);
  return /^post$/i.test(submitter?.getAttribute("formmethod") ?? form.getAttribute("method") ?? "");
}

/**
 * Whether this is a password field. "Show password" turns one into a text field, but leaves its
 * `autocomplete`.
 * @param {EventTarget} field
 */
const isPassword = (field) =>
  field instanceof HTMLInputElement && /password/.test(field.type + field.autocomplete);
