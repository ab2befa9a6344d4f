/**
 * Handles a tool that opens another page, by a page load or through a router. The visitor should
 * see that page and keep their place in the chat. So a full-screen chat closes, and any other chat
 * keeps the focus.
 */

// This media query must match the one in frame.css.
const FULL_SCREEN = "(width <= 520px), (height <= 440px)";

/**
 * Identifies the current page. A query or a fragment usually filters a page and does not change it,
 * so both are ignored, except for a router's `#/`.
 */
const here = () => location.pathname + (/^#!?\//.test(location.hash) ? location.hash : "");

/**
 * Starts watching for calls that take the visitor to another page.
 * @param {import("../loader/core.js").Core} core
 * @param {import("./host/host.js").Host} host
 */
export function followNavigation(core, host) {
  const { launcher } = core;
  const root = /** @type {ShadowRoot} */ (launcher.box.getRootNode());

  /**
   * Closes or refocuses the chat, if a call has changed the page.
   * @param {boolean} [loaded] Whether a page load brought the visitor here. That counts as a new
   *   page even if only the query changed.
   */
  function arrive(loaded) {
    const { departure } = core.session.read();
    if (!departure || !(loaded || departure.from !== here())) return;
    // After a router's change of address, keep `departure`: a page load may still follow.
    if (loaded) core.session.write({ departure: undefined });
    if (matchMedia(FULL_SCREEN).matches && launcher.box.className !== "inline") {
      core.show(false);
      // The turn goes on out of sight and may need an approval, so mark the launcher.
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
      // Save this before the call runs: the next page can start before this one hears that it is
      // unloading.
      const departure = { from: name === "navigate" ? "" : here(), focused: !!root.activeElement };
      if (JSON.stringify(departure) !== JSON.stringify(core.session.read().departure))
        core.session.write({ departure });
    } else if (state === "succeeded") {
      // Wait until the router has drawn its page, since it may move the focus to a heading.
      if (core.session.read().departure?.from !== here())
        setTimeout(() => requestAnimationFrame(() => arrive()));
    }
  });
  new MutationObserver(() => {
    if (launcher.box.dataset.look === "open") launcher.box.removeAttribute("data-unread");
  }).observe(launcher.box, { attributeFilter: ["data-look"] });
  // Once the visitor clicks or types in the page, the chat must no longer take the focus.
  for (const type of ["pointerdown", "keydown"]) {
    const releaseFocus = (/** @type {Event} */ { target }) => {
      if (target === root.host) return;
      core.focusWanted = false;
      if (core.session.read().departure) core.session.write({ departure: undefined });
    };
    addEventListener(type, releaseFocus, true);
  }
  onLoad();
}
