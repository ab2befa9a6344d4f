/**
 * Narrows the page for a docked chat. The loader does this, and not page.js, because a page that
 * loads with the chat open must be narrow before it is first drawn. `page/dock.js` has the rest.
 */

import { createRecord } from "./record.js";

/** The chat's width, in pixels, until the visitor changes it. */
export const USUAL_WIDTH = 400;

/**
 * Makes a style sheet for the room beside the page.
 * @param {string} side "left" or "right".
 */
export function createRoom(side) {
  const sheet = new CSSStyleSheet();
  /** @type {{read: () => {width?: number}, write: (size: {width: number}) => void}} */
  const size = createRecord("localStorage", "pagehand-dock");
  document.adoptedStyleSheets.push(sheet);
  return {
    size,
    /** @param {unknown} isWanted Whether to make the room, or to give it back to the page. */
    show(isWanted) {
      // The media query must match the one in page/dock.css.
      const rule =
        "@media screen and (width>=900px){html{" +
        `--pagehand-dock:min(${Number(size.read().width) || USUAL_WIDTH}px,50vw);` +
        `margin-${side}:var(--pagehand-dock)!important;width:auto!important}}`;
      sheet.replaceSync(isWanted ? rule : "");
    },
  };
}
