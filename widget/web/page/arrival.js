/**
 * When a tool opens another page, by a page load or through a router, the visitor is to see that
 * page and keep their place in the chat: a chat that fills the screen closes, and any other keeps the focus.
 */

// As in frame.css.
const FULL_SCREEN = "(width <= 520px), (height <= 440px)";

/** A query or a fragment is more often a filter than a page, but for a router's `#/`. */
const here = () => location.pathname + (/^#!?\//.test(location.hash) ? location.hash : "");

/**
 * @param {import("../loader/core.js").Core} core
 * @param {import("./host/host.js").Host} host
 */
export function followNavigation(core, host) {
  const { launcher } = core;
  const root = /** @type {ShadowRoot} */ (launcher.box.getRootNode());

  /** @param {boolean} [loaded] Whether by a page load, which a change of the query also is. */
  function arrive(loaded) {
    const { departure } = core.session.read();
    if (!departure || !(loaded || departure.from !== here())) return;
    // A page load may yet follow a router's change of address.
    if (loaded) core.session.write({ departure: undefined });
    if (matchMedia(FULL_SCREEN).matches && launcher.box.className !== "inline") {
      core.show(false);
      // The turn goes on out of sight, and may come to a card.
      launcher.box.toggleAttribute("data-unread", true);
    } else if (departure.focused) {
      core.focusWanted = true;
      core.link?.update();
    }
  }

  function onLoad() {
    const [entry] = /** @type {PerformanceNavigationTiming[]} */ (
      performance.getEntriesByType("navigation")
    );
    if (core.session.isBusy && entry?.type !== "reload") arrive(true);
  }

  host.observers.add(({ caller, name }, { state }) => {
    if (caller !== "chat") return;
    if (state === "running") {
      // Saved beforehand: the next page can start before this one hears that it is leaving.
      const departure = { from: name === "navigate" ? "" : here(), focused: !!root.activeElement };
      if (JSON.stringify(departure) !== JSON.stringify(core.session.read().departure))
        core.session.write({ departure });
    } else if (state === "succeeded") {
      // After the router has drawn its page, and perhaps focused a heading in it.
      if (core.session.read().departure?.from !== here())
        setTimeout(() => requestAnimationFrame(() => arrive()));
    }
  });
  new MutationObserver(() => {
    if (launcher.box.dataset.look === "open") launcher.box.removeAttribute("data-unread");
  }).observe(launcher.box, { attributeFilter: ["data-look"] });
  // From here on the visitor is at work in the page, and goes where they like.
  for (const type of ["pointerdown", "keydown"]) {
    const leave = (/** @type {Event} */ { target }) => {
      if (target === root.host) return;
      core.focusWanted = false;
      if (core.session.read().departure) core.session.write({ departure: undefined });
    };
    addEventListener(type, leave, true);
  }
  onLoad();
}
