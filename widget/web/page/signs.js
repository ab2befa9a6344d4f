/**
 * signs.js: looks for signs of a sign-in or a sign-out, on a site that does not say who its user is.
 *
 * Pagehand cannot see such a site's login. Once a tool has acted as the visitor in a conversation,
 * `unnamed.js` stamps it with the id of a watch that all tabs share, and every page then fetches
 * this file. A sign in any tab ends the watch, and `loader/user.js` ends the conversations with it.
 *
 * A page that is left before this file has run counts as a page without the chat, so nothing that
 * happens on it can be missed.
 */

import { pageLoad } from "../loader/era.js";
import { createRecord } from "../loader/record.js";

/** @typedef {"form" | "password" | "redirect" | "absence"} Sign */

/** When this tab last left a page that has the chat, and for which address. */
const departure = createRecord("sessionStorage", "pagehand-departure");

// A page that Back restores shows within this time of the last page's leaving.
const RESTORE_MS = 300;

/** @type {number | undefined} When the visitor last left this very page. */
let leftAt;
let isListening = false;

/**
 * @param {import("../loader/core.js").Core} core
 * @param {{at: number, restored: boolean}} [arrival] If the page has shown while the watch was on.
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
  see(arrival.restored ? signOnRestore(arrival.at) : signOnLoad(arrival.at));
  // A duplicate of this tab must not take this departure for its own.
  departure.write({});
}

/** @type {(shownAt: number) => Sign | undefined} For a page that Back has kept alive. */
function signOnRestore(shownAt) {
  const { at } = departure.read();
  if (at && (at === leftAt || at < shownAt - RESTORE_MS)) return "absence";
}

/** @type {(beganAt: number) => Sign | undefined} */
function signOnLoad(beganAt) {
  const { at, to } = departure.read();
  // A page's load begins before the last page has gone. So if it began after the last page with
  // the chat had gone, a page without the chat came between.
  if (at < beganAt && !pageLoad.redirectCount) return "absence";
  // The browser does not count a redirect through another origin, as single sign-on makes.
  const isDiverted = to && to.split("#")[0] !== pageLoad.name.split("#")[0];
  if (pageLoad.redirectCount || isDiverted) return "redirect";
  // A tab that has had no page with the chat may have come from the site's login page.
  const isFromSite = history.length > 1 && document.referrer.startsWith(`${location.origin}/`);
  if (!at && isFromSite && pageLoad.type === "navigate") return "absence";
}

/** @type {(see: (sign: Sign) => void, isWatching: () => boolean) => void} */
function listen(see, isWatching) {
  /** @type {string | undefined} Where a link or a script is taking the visitor. */
  let destination;
  /** @type {string | undefined} The link that was last followed. */
  let link;

  window.navigation?.addEventListener("navigate", (event) => {
    const staysHere = event.destination.sameDocument || event.downloadRequest !== null;
    destination = staysHere ? undefined : event.destination.url;
    // Unlike the events below, this one also tells of a form in a shadow root.
    if (event.formData) see("form");
  });
  addEventListener("pagehide", () => {
    if (isWatching()) departure.write({ at: (leftAt = Date.now()), to: destination });
    destination = undefined;
  });

  // A script's `form.submit()` fires only `formdata`, and so does one that posts the form itself.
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

/** @param {Event} event A control that is named "method" would hide the form's own property. */
function isPosted(event) {
  const { submitter } = /** @type {SubmitEvent} */ (event);
  const form = /** @type {Element} */ (event.target);
  return /^post$/i.test(submitter?.getAttribute("formmethod") ?? form.getAttribute("method") ?? "");
}

/** @param {EventTarget} field "Show password" makes it a text field, but leaves its autocomplete. */
const isPassword = (field) =>
  field instanceof HTMLInputElement && /password/.test(field.type + field.autocomplete);
