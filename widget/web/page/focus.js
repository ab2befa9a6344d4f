/** Keeps the keyboard's place in the page when the chat closes. */

/**
 * Gives the focus back to the launcher whenever a chat that has it closes.
 * @param {HTMLElement} box The launcher's box, which holds the button and the frame.
 */
export function returnFocusOnClose(box) {
  const root = /** @type {ShadowRoot} */ (box.getRootNode());
  new MutationObserver(([{ oldValue }]) => {
    const hasClosed = oldValue === "open" && box.dataset.look !== "open";
    if (hasClosed && root.activeElement) box.querySelector("button")?.focus();
  }).observe(box, { attributeFilter: ["data-look"], attributeOldValue: true });
}
