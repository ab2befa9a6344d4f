/** The button in the corner, and the place where the frame goes. It fetches nothing. */

import css from "./launcher.css";
import { words } from "./words.js";

/** @typedef {"closed" | "opening" | "open" | "failed"} Look */

const SVG = "http://www.w3.org/2000/svg";
const BUBBLE = "M7 4h10a4 4 0 0 1 4 4v5a4 4 0 0 1-4 4h-5l-5 4v-4a4 4 0 0 1-4-4V8a4 4 0 0 1 4-4z";
const CHEVRON = "M6 9l6 6 6-6";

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
    root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
  }
  style(css);

  const [box, button, note] = ["div", "button", "p"].map((tag) => document.createElement(tag));
  const [icon, path] = ["svg", "path"].map((tag) => document.createElementNS(SVG, tag));
  root.append(box);
  box.append(button, note);
  button.append(icon);
  icon.append(path);
  icon.setAttribute("viewBox", "0 0 24 24");
  icon.setAttribute("aria-hidden", "true");
  note.setAttribute("role", "status");
  if (label) button.append(label);
  if (color && CSS.supports("color", color)) box.style.setProperty("--accent", color);
  const seen = new IntersectionObserver((entries) => entries.at(-1)?.isIntersecting && intent());
  button.onpointerenter = button.onfocus = intent;
  button.onclick = toggle;

  /** @param {Look} look */
  function show(look) {
    // An inline chat never closes. Its button stays only as the way to try again.
    if (box.className === "inline" && look !== "failed") look = "open";
    const [open, unavailable] = words();
    if (!label) button.setAttribute("aria-label", open);
    const leftFocused = look !== "open" && box.dataset.look === "open" && root.activeElement;
    box.dataset.look = look;
    if (leftFocused) button.focus();
    button.setAttribute("aria-expanded", String(look === "open"));
    path.setAttribute("d", look === "open" ? CHEVRON : BUBBLE);
    note.textContent = look === "failed" ? unavailable : "";
  }
  show("closed");

  // An inline chat leaves with its place, in a swap of the body or a change of route.
  const swaps = new MutationObserver(() => launcher.mount());
  const launcher = {
    box,
    style,
    show,
    /** Beside <body>, not in it, so that the chat outlives a swap of the body. */
    mount() {
      const place = inline && document.getElementById(inline.replace(/^#/, ""));
      if (host.isConnected && (!place || place === host.parentNode)) return;
      if (inline) swaps.observe(document, { childList: true, subtree: true });
      box.className = place ? "inline" : /left/i.test(position ?? "") ? "left" : "";
      (place || document.documentElement).append(host);
      show("closed");
      if (place) seen.observe(box);
    },
    unmount() {
      swaps.disconnect();
      host.remove();
    },
  };
  return launcher;
}
