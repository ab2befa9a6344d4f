/** The chat's iframe, and how long the page waits for it to answer. */

import { language } from "../loader/labels.js";

// The frame greets the page before it finishes loading, but the page may see the two events in
// either order. So it waits this long for a greeting after `load`.
const GREETING_GRACE_MS = 2000;
const FRAME_WAIT_MS = 30000;
const TICK_MS = 250;
/**
 * The iframe's title, in the languages where it is not "Chat". These are model-translated.
 * @type {Record<string, string>}
 */
const TITLES = { ja: "チャット", ar: "الدردشة" };

/** Adds and removes the iframe, and reports a frame that never answers. */
export class Frame {
  /** @type {HTMLIFrameElement | undefined} */
  element;
  #greeted = false;
  /**
   * The timer that gives up on the frame.
   * @type {ReturnType<typeof setInterval> | undefined}
   */
  #patience;
  #core;
  #giveUp;

  /**
   * @param {import("../loader/core.js").Core} core
   * @param {() => void} giveUp Called if the frame does not answer in time.
   */
  constructor(core, giveUp) {
    this.#core = core;
    this.#giveUp = giveUp;
  }

  add() {
    const { base, state, launcher } = this.#core;
    const frame = (this.element = document.createElement("iframe"));
    frame.title = TITLES[language()] ?? "Chat";
    const key = encodeURIComponent(state.key ?? "");
    // An isolated page needs the frame to have an embedder policy. Safari does not know the
    // server's usual one, `credentialless`, so ask for another.
    const isolated = crossOriginIsolated && !("credentialless" in window) ? "&isolated" : "";
    frame.allow = "clipboard-write";
    // By default a server on the page's own origin would get the page's query in `Referer`.
    frame.referrerPolicy = "strict-origin";
    frame.src = `${base}frame.html?key=${key}${isolated}#${location.origin}`;
    // Hide the frame until it answers, since it may be showing the browser's error page.
    frame.style.visibility = "hidden";
    frame.onload = () => this.#greeted || this.#waitAtMost(GREETING_GRACE_MS);
    this.#waitAtMost(FRAME_WAIT_MS);
    launcher.box.append(frame);
    launcher.mount();
  }

  /** Records the handshake, and gives the frame more time to send `page/hello`. */
  greeted() {
    this.#greeted = true;
    this.#waitAtMost(FRAME_WAIT_MS);
  }

  show() {
    clearInterval(this.#patience);
    this.element?.removeAttribute("style");
  }

  /**
   * Lets the frame grow over the page, or puts it back. As a popover it can outgrow even an inline
   * chat's box, without the reload that moving it would cause.
   * @param {boolean} enlarged
   */
  enlarge(enlarged) {
    if (this.element) this.element.popover = enlarged ? "manual" : null;
    if (enlarged) this.element?.showPopover();
  }

  remove() {
    clearInterval(this.#patience);
    this.element?.remove();
    this.element = undefined;
    this.#greeted = false;
  }

  /**
   * Gives up on the frame after `ms`. The time is counted in ticks, so that a page frozen by
   * Python's start does not count against the frame.
   * @param {number} ms
   */
  #waitAtMost(ms) {
    const { base, state } = this.#core;
    clearInterval(this.#patience);
    this.#patience = setInterval(() => {
      if ((ms -= TICK_MS) > 0) return;
      this.#giveUp();
      this.#core.fail(
        `Check that ${base} is up, that it has the site "${state.key}", that this site's ` +
          `origins include ${location.origin}, and that the page's CSP allows the frame.`,
      );
    }, TICK_MS);
  }
}
