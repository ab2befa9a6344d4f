/** The button in the corner, and the place where the frame goes. It fetches nothing. */

import css from "./launcher.css";
import { labels } from "./labels.js";
import { placeOf } from "./place.js";

/** @typedef {"closed" | "opening" | "open" | "failed"} Look */

/**
 * Builds the launcher. `mount` puts it in the page.
 * @param {DOMStringMap} options The script tag's `data-` attributes.
 * @param {string} side "left" or "right".
 * @param {{intent: () => void, toggle: () => void}} actions `intent` is called when the visitor
 *   seems about to chat, and `toggle` when they click the button.
 */
export function createLauncher({ color, label, inline }, side, { intent, toggle }) {
  const host = document.createElement("pagehand-chat");
  const root = host.attachShadow({ mode: "open" });
  /**
   * Adds CSS as a constructed sheet, which unlike a <style> needs no allowance in the site's CSP.
   * @param {string} text
   */
  function style(text) {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(text);
    root.adoptedStyleSheets.push(sheet);
  }
  style(css);

  const [box, button, note] = ["div", "button", "p"].map((tag) => document.createElement(tag));
  root.append(box);
  box.append(button, note);
  note.role = "status";
  if (label) button.append(label);
  if (color && CSS.supports("color", color)) box.style.setProperty("--accent", color);
  const visibility = new IntersectionObserver(
    (entries) => entries.at(-1)?.isIntersecting && intent(),
  );
  button.onpointerenter = button.onfocus = intent;
  button.onclick = toggle;

  /** @param {Look} look */
  function show(look) {
    // An inline chat never closes. Its button shows only after a failure, as the way to try again.
    if (box.className === "inline" && look !== "failed") look = "open";
    const [open, unavailable] = labels();
    if (!label) button.ariaLabel = open;
    box.dataset.look = look;
    button.ariaExpanded = `${look === "open"}`;
    note.textContent = look === "failed" ? unavailable : "";
  }
  show("closed");

  // Mount the chat again when a router replaces or clears <html>, or removes an inline chat's
  // place. The timeout keeps the tab from locking up if the page removes the chat whenever it
  // appears.
  let wanted = false;
  const swaps = new MutationObserver(() => setTimeout(() => wanted && launcher.mount()));
  const launcher = {
    box,
    style,
    show,
    /**
     * Puts the chat in its inline place, or else beside <body>, where it survives a router that
     * swaps the body.
     */
    mount() {
      const place = placeOf(inline);
      const html = document.documentElement;
      wanted = true;
      // While the box is a popover, `page/place.js` has moved it into a modal dialog. Leave it
      // there.
      if (!html || (host.isConnected && (!place || place === host.parentNode || box.popover)))
        return;
      for (const node of [document, html])
        swaps.observe(node, { childList: true, subtree: !!inline });
      box.className = place ? "inline" : side;
      (place || html).append(host);
      show("closed");
      if (place) visibility.observe(box);
    },
    unmount() {
      wanted = false;
      host.remove();
    },
  };
  return launcher;
}
