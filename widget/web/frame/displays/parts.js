/** What the displays have in common: a heading, small buttons, and a way to be enlarged. */

import { element } from "../view/dom.js";

const SVG = "http://www.w3.org/2000/svg";
const ICONS = {
  enlarge: "M14 4h6v6M10 20H4v-6M20 4l-6 6M4 20l6-6",
  shrink: "M20 10h-6V4M4 14h6v6M14 10l6-6M10 14l-6 6",
  download: "M12 4v11M7 10l5 5 5-5M5 20h14",
  previous: "M15 6l-6 6 6 6",
  next: "M9 6l6 6-6 6",
};

/**
 * Returns a decorative SVG icon.
 * @param {keyof typeof ICONS} name
 */
export function icon(name) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS(SVG, tag));
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  svg.setAttribute("class", name);
  path.setAttribute("d", ICONS[name]);
  svg.append(path);
  return svg;
}

/**
 * Returns a button that shows only an icon, with `label` as its accessible name.
 * @type {(name: keyof typeof ICONS, label: string, onclick: () => void) => HTMLButtonElement}
 */
export const iconButton = (name, label, onclick) =>
  element("button", { className: "small", ariaLabel: label, title: label, onclick }, icon(name));

/**
 * Puts a heading on `box`, with a button that moves it into a dialog and back.
 * @template {HTMLElement} Box
 * @param {Box} box
 * @param {string} title
 * @param {import("./main.js").Place} place
 * @param {(enlarged: boolean) => void} [resized]
 */
export function enlargeable(box, title, { strings, onEnlarge }, resized) {
  const dialog = element("dialog", { ariaLabel: title });
  const enlarge = iconButton("enlarge", strings.enlarge, () => {
    // Keep the space that the box leaves, so that the conversation behind does not scroll.
    box.parentElement?.style.setProperty("min-height", `${box.offsetHeight}px`);
    box.replaceWith(dialog);
    dialog.append(box);
    dialog.showModal();
    show(true);
    removal.observe(dialog);
  });
  const shrink = iconButton("shrink", strings.shrink, () => dialog.close());
  shrink.hidden = true;
  // A dialog that is removed with its conversation fires no `close` event, so watch for its
  // removal.
  const removal = new ResizeObserver(() => dialog.isConnected || show(false));

  /** @param {boolean} enlarged */
  function show(enlarged) {
    removal.disconnect();
    shrink.hidden = !(enlarge.hidden = enlarged);
    resized?.(enlarged);
    onEnlarge?.(enlarged);
    (enlarged ? shrink : enlarge).focus({ preventScroll: true });
  }

  dialog.onclose = () => {
    dialog.replaceWith(box);
    box.parentElement?.style.removeProperty("min-height");
    show(false);
  };
  // Escape closes the dialog, and must not close the chat as well.
  dialog.onkeydown = (event) => event.stopPropagation();
  box.classList.add("box");
  box.prepend(
    element(
      "div",
      { className: "top" },
      element("bdi", { className: "title" }, title),
      enlarge,
      shrink,
    ),
  );
  return box;
}
