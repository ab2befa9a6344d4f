/**
 * Asks before the visitor follows a link that the model wrote to another origin. Text in a page can
 * make the model put private data into such an address, and one click would deliver it.
 *
 * The link has its address in `data-address`, and has no `href`. So the browser offers no way
 * around the question, such as a menu, a drag or a preview, and looks up no host ahead of a click.
 */

import { element } from "./dom.js";
import { destination } from "./link.js";
import { strings } from "./strings.js";

const MIDDLE_BUTTON = 1;

/** @param {HTMLElement} answer Its links ask, also those that are added later. */
export function askBeforeLeaving(answer) {
  /** @param {Event} event */
  function follow(event) {
    const link = /** @type {Element} */ (event.target).closest("[data-address]");
    if (!link) return;
    // Otherwise the Enter key would go on to press the button that has just got the focus.
    event.preventDefault();
    ask(new URL(link.getAttribute("data-address") ?? ""));
  }
  answer.addEventListener("click", follow);
  answer.addEventListener("auxclick", (event) => event.button === MIDDLE_BUTTON && follow(event));
  answer.addEventListener("keydown", (event) => event.key === "Enter" && follow(event));
}

/** @param {URL} url */
function ask(url) {
  const stay = element("button", { autofocus: true }, strings.cancel);
  const go = element("button", { className: "primary" }, strings.link_open);
  const dialog = element(
    "dialog",
    { className: "leave", ariaLabel: strings.link_question },
    element("h2", {}, strings.link_question),
    element("p", {}, element("strong", { dir: "ltr" }, destination(url))),
    element("p", { id: "leave-warning" }, strings.link_warning),
    element("code", { dir: "ltr", tabIndex: 0 }, url.href),
    element("div", {}, stay, go),
  );
  dialog.setAttribute("aria-describedby", "leave-warning");
  stay.onclick = () => dialog.close();
  go.onclick = ({ detail }) => {
    // The second half of a double click on the link can land on this button.
    if (detail > 1) return;
    dialog.close();
    open(url.href, "_blank", "noopener,noreferrer");
  };
  // Escape closes the dialog, and must not close the chat as well.
  dialog.onkeydown = (event) => event.stopPropagation();
  dialog.onclose = () => dialog.remove();
  document.body.append(dialog);
  dialog.showModal();
}
