/** The button in the corner, and the place where the frame goes. It fetches nothing. */

import css from "./launcher.css";
import { labels } from "./labels.js";

/** @typedef {"closed" | "opening" | "open" | "failed"} Look */

/**
 * @param {DOMStringMap} options The script tag's `data-` attributes.
 * @param {{intent: () => void, toggle: () => void}} actions
 */
export function createLauncher({ color, position, label, inline }, { intent, toggle }) {
  const host = document.createElement("pagehand-chat");
  const root = host.attachShadow({ mode: "open" });
  /** @param {string} text Unlike a <style>, a constructed sheet needs no allowance in the site's CSP. */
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
  const seen = new IntersectionObserver((entries) => entries.at(-1)?.isIntersecting && intent());
  button.onpointerenter = button.onfocus = intent;
  button.onclick = toggle;

  /** @param {Look} look */
  function show(look) {
    // An inline chat never closes. Its button stays only as the way to try again.
    if (box.className === "inline" && look !== "failed") look = "open";
    const [open, unavailable] = labels();
    if (!label) button.ariaLabel = open;
    const leftFocused = look !== "open" && box.dataset.look === "open" && root.activeElement;
    box.dataset.look = look;
    if (leftFocused) button.focus();
    button.ariaExpanded = `${look === "open"}`;
    note.textContent = look === "failed" ? unavailable : "";
  }
  show("closed");

  // A router may replace <html> or clear it, and an inline chat leaves with its place. The wait
  // keeps a page that removes the chat whenever it sees it from locking up.
  let wanted = false;
  const swaps = new MutationObserver(() => setTimeout(() => wanted && launcher.mount()));
  const launcher = {
    box,
    style,
    show,
    /** Beside <body>, not in it, so that the chat outlives a swap of the body. */
    mount() {
      const place = inline && document.getElementById(inline.replace(/^#/, ""));
      const html = document.documentElement;
      wanted = true;
      // As a popover, it is in a modal dialog for the time being.
      if (!html || (host.isConnected && (!place || place === host.parentNode || box.popover)))
        return;
      for (const node of [document, html])
        swaps.observe(node, { childList: true, subtree: !!inline });
      box.className = place ? "inline" : /left/i.test(position ?? "") ? "left" : "";
      (place || html).append(host);
      show("closed");
      if (place) seen.observe(box);
    },
    unmount() {
      wanted = false;
      host.remove();
    },
  };
  return launcher;
}
