/**
 * Moves the page out from under the floating inspector. A style sheet does this, so the page's
 * markup is not touched.
 */

// The width of the open chat with its margins, and the narrowest page that is worth showing between
// the chat and the inspector.
const CHAT_PX = 440;
const PAGE_PX = 400;

/**
 * Starts keeping room free for the inspector's panel.
 * @param {HTMLElement} chat The launcher's box.
 * @returns {(panel?: HTMLElement) => void} A function that sets the panel to make room for, or
 *   none.
 */
export function createRoom(chat) {
  const sheet = new CSSStyleSheet();
  document.adoptedStyleSheets.push(sheet);
  /** @type {HTMLElement | undefined} */
  let panel;

  function room() {
    const { width = 0, height = 0, top = 0, left = 0 } = panel?.getBoundingClientRect() ?? {};
    if (!height) return "";
    // A panel that does not reach the top lies along the bottom, so pad the page's end to scroll
    // clear of it. A full-height panel is a column beside the page.
    if (top >= 1) return `padding-bottom: ${innerHeight - top}px !important`;
    const [near, far] = left < 1 ? ["left", "right"] : ["right", "left"];
    // An inline or docked chat has a place of its own, so only a pop-over needs room.
    const between =
      chat.dataset.look === "open" &&
      chat.className !== "inline" &&
      !chat.hasAttribute("data-dock") &&
      innerWidth - width - CHAT_PX >= PAGE_PX;
    return (
      `margin-${near}: ${width}px !important; ` +
      `${between ? `margin-${far}: ${CHAT_PX}px !important` : ""}`
    );
  }

  const update = () => sheet.replaceSync(`@media screen { :root { ${room()} } }`);
  const sizes = new ResizeObserver(update);
  new MutationObserver(update).observe(chat, { attributeFilter: ["data-look"] });
  return (shown) => {
    sizes.disconnect();
    if ((panel = shown)) sizes.observe(panel);
    update();
  };
}
