/** Moves the page out from under the floating inspector, with a sheet that leaves its markup alone. */

// The open chat with its margins, and the least that is worth leaving between the two.
const CHAT_PX = 440;
const PAGE_PX = 400;

/**
 * @param {HTMLElement} chat The launcher's box.
 * @returns {(panel?: HTMLElement) => void} Takes the panel to make room for, if there is one.
 */
export function createRoom(chat) {
  const sheet = new CSSStyleSheet();
  document.adoptedStyleSheets.push(sheet);
  /** @type {HTMLElement | undefined} */
  let panel;

  function room() {
    const { width = 0, height = 0, top = 0, left = 0 } = panel?.getBoundingClientRect() ?? {};
    if (!height) return "";
    // At full height it is a column beside the page. Else the page can scroll its end above it.
    if (top >= 1) return `padding-bottom: ${innerHeight - top}px !important`;
    const [near, far] = left < 1 ? ["left", "right"] : ["right", "left"];
    const between =
      chat.dataset.look === "open" &&
      chat.className !== "inline" &&
      innerWidth - width - CHAT_PX >= PAGE_PX;
    return `margin-${near}: ${width}px !important; ${between ? `margin-${far}: ${CHAT_PX}px !important` : ""}`;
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
