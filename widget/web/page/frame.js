/** The chat's iframe, and how long the page waits for it to answer. */

import { language } from "../loader/labels.js";

// The frame greets before it finishes loading, but the two events can arrive in either order.
const GREETING_GRACE_MS = 2000;
const FRAME_WAIT_MS = 30000;
const TICK_MS = 250;
/** @type {Record<string, string>} Model-translated. */
const TITLES = { ja: "チャット", ar: "الدردشة" };

export class Frame {
  /** @type {HTMLIFrameElement | undefined} */
  element;
  #greeted = false;
  /** @type {ReturnType<typeof setInterval> | undefined} */
  #patience;
  #core;
  #giveUp;

  /**
   * @param {import("../loader/core.js").Core} core
   * @param {() => void} giveUp Called if it does not answer.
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
    // The server's usual embedder policy is one that Safari does not know.
    const isolated = crossOriginIsolated && !("credentialless" in window) ? "&isolated" : "";
    frame.allow = "clipboard-write";
    frame.src = `${base}frame.html?key=${key}${isolated}#${location.origin}`;
    // Until it answers, it may hold the browser's own error page.
    frame.style.visibility = "hidden";
    frame.onload = () => this.#greeted || this.#waitAtMost(GREETING_GRACE_MS);
    this.#waitAtMost(FRAME_WAIT_MS);
    launcher.box.append(frame);
    launcher.mount();
  }

  greeted() {
    this.#greeted = true;
    this.#waitAtMost(FRAME_WAIT_MS);
  }

  show() {
    clearInterval(this.#patience);
    this.element?.removeAttribute("style");
  }

  /** @param {boolean} enlarged As a popover it can outgrow an inline chat's box too, and it does not load again. */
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

  /** @param {number} ms Counted in ticks, so that the time for which Python holds up the page is not the frame's. */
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
