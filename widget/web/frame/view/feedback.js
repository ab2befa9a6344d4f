/**
 * The entry point of feedback.js: the Helpful and Not helpful buttons, and a comment box. Only a
 * site with `feedback` fetches it.
 */

import { element } from "./dom.js";
import css from "./feedback.css";

/** @typedef {import("../../protocol/types.js").Rating} Rating */

// The server has the same limit on a comment.
const COMMENT_CHARS = 1000;
const THUMB =
  '<svg viewBox="0 0 24 24" aria-hidden="true">' +
  '<path d="M8 10v10M8 10l4-7a2.6 2.6 0 0 1 2.5 3.2L14 9' +
  'h4.6a2 2 0 0 1 2 2.4l-1.4 7a2 2 0 0 1-2 1.6H5a1 1 0 0 1-1-1v-8a1 1 0 0 1 1-1z"/></svg>';

const sheet = new CSSStyleSheet();
sheet.replaceSync(css);
document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];

/**
 * Adds the rating buttons and the comment box to the row under an answer.
 * @param {HTMLElement} row
 * @param {import("../../protocol/types.js").Message} message
 * @param {import("../engine/server.js").Server} server
 * @param {Record<string, string>} strings
 */
export function addFeedback(row, { id, rating: stored = null }, server, strings) {
  let chosen = stored;
  /**
   * Ratings are sent one at a time, so that the visitor's last choice is the one that is stored.
   */
  let sending = Promise.resolve();
  const status = element("span", { className: "rated", role: "status" });
  const input = element("input", {
    ariaLabel: strings.comment,
    placeholder: strings.comment,
    maxLength: COMMENT_CHARS,
    dir: "auto",
  });
  const form = element(
    "form",
    { className: "comment", hidden: true },
    input,
    element("button", {}, strings.submit),
  );
  const thumbs = {
    helpful: thumb("helpful", strings.helpful),
    unhelpful: thumb("unhelpful", strings.not_helpful),
  };

  /**
   * @param {Rating} rating
   * @param {string} ariaLabel
   */
  function thumb(rating, ariaLabel) {
    const button = element("button", {
      className: `thumb ${rating}`,
      ariaLabel,
      title: ariaLabel,
      innerHTML: THUMB,
    });
    button.onclick = ({ detail }) => {
      // Ignore the second click of a double click, which would take the rating back.
      if (detail > 1) return;
      send(chosen === rating ? null : rating);
      form.hidden = !chosen;
      form.scrollIntoView({ block: "nearest" });
    };
    return button;
  }

  /** @param {Rating | null} rating */
  function show(rating) {
    chosen = rating;
    for (const [name, button] of Object.entries(thumbs)) button.ariaPressed = `${name === rating}`;
  }

  /**
   * @param {Rating | null} rating
   * @param {string} [comment]
   */
  function send(rating, comment) {
    show(rating);
    status.textContent = "";
    sending = sending.then(async () => {
      try {
        await server.json("feedback", { messageId: id, rating, comment });
        stored = rating;
        status.textContent = rating ? strings.thanks : "";
        if (comment) input.value = "";
      } catch {
        if (chosen === rating) show(stored);
        status.textContent = strings.error;
        // Show the form again if a comment failed to send. The visitor's text is still in it.
        form.hidden = !comment;
      }
    });
  }

  form.onsubmit = (event) => {
    event.preventDefault();
    if (!chosen) return;
    if (input.value.trim()) send(chosen, input.value);
    thumbs[chosen].focus();
    form.hidden = true;
  };
  show(stored);
  row.append(thumbs.helpful, thumbs.unhelpful, status, form);
}
