/** Keeps the end of the conversation in view, unless the visitor is busy further up. */

// Within this distance of the end, the visitor is following the answer rather than reading above.
const FOLLOWING_PX = 40;

export class Following {
  #on = true;
  /** A link must not move from under a click, nor text from under a selection that is being made. */
  #held = false;
  #sent = "";
  #scroller;

  /** @param {HTMLElement} scroller */
  constructor(scroller) {
    this.#scroller = scroller;
    let top = 0;
    scroller.onscroll = () => {
      const { scrollHeight, scrollTop, clientHeight } = scroller;
      const below = scrollHeight - scrollTop - clientHeight;
      // The least step up counts, or a slow wheel could never get away from a fast answer.
      if (scrollTop < top) this.#on &&= below < 2;
      else this.#on ||= below < FOLLOWING_PX;
      top = scrollTop;
    };
    scroller.onpointerdown = () => (this.#held = true);
    for (const type of ["pointerup", "pointercancel", "contextmenu", "blur"]) {
      addEventListener(type, () => (this.#held = false));
    }
    // An image or a chart takes its room late.
    const sizes = new ResizeObserver(() => this.keep());
    for (const part of [scroller, ...scroller.children]) sizes.observe(part);
  }

  /** @param {string} [sent] The id of a message on its way. A new one brings the end back, however it was sent. */
  keep(sent = this.#sent) {
    this.#on ||= sent !== this.#sent;
    this.#sent = sent;
    if (this.#on && !this.#held) this.#scroller.scrollTop = this.#scroller.scrollHeight;
  }
}
