/** Keeps the end of the conversation in view, unless the visitor is busy further up. */

// Within this distance of the end, the visitor is following the answer rather than reading above.
const FOLLOWING_PX = 40;

/** Scrolls the log to its end as it grows. */
export class Following {
  /** Whether the visitor is following the end of the conversation. */
  #on = true;
  /**
   * Whether a pointer is down. Scrolling then would move a link from under a click, or text from
   * under a selection.
   */
  #held = false;
  /** The id of the visitor's last message. */
  #sent = "";
  #scroller;

  /** @param {HTMLElement} scroller */
  constructor(scroller) {
    this.#scroller = scroller;
    let top = 0;
    scroller.onscroll = () => {
      const { scrollHeight, scrollTop, clientHeight } = scroller;
      const below = scrollHeight - scrollTop - clientHeight;
      // Even the smallest scroll upwards stops the following. Otherwise a slow wheel could never
      // get away from a fast answer.
      if (scrollTop < top) this.#on &&= below < 2;
      else this.#on ||= below < FOLLOWING_PX;
      top = scrollTop;
    };
    scroller.onpointerdown = () => (this.#held = true);
    for (const type of ["pointerup", "pointercancel", "contextmenu", "blur"]) {
      addEventListener(type, () => (this.#held = false));
    }
    // Images and charts grow after they are added, so follow changes of size too.
    const sizes = new ResizeObserver(() => this.keep());
    for (const part of [scroller, ...scroller.children]) sizes.observe(part);
  }

  /**
   * Scrolls to the end, if the visitor is following it.
   * @param {string} [sent] The id of a message that is being sent. A new message always resumes the
   *   following.
   */
  keep(sent = this.#sent) {
    this.#on ||= sent !== this.#sent;
    this.#sent = sent;
    if (this.#on && !this.#held) this.#scroller.scrollTop = this.#scroller.scrollHeight;
  }
}
