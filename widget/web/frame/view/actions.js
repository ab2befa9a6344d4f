/** The row of buttons under a finished answer. */

import { chunk } from "../../protocol/chunk.js";
import { copy } from "./copy.js";
import { element } from "./dom.js";
import { strings } from "./strings.js";

/** @param {import("../../protocol/types.js").Message} message As `core/conversation.py` has it in `rate`. */
export const isAnswer = ({ role, text, calls, ending }) =>
  role === "assistant" && !!text && calls?.length === 0 && ending !== "cut";

/**
 * @param {import("../../protocol/types.js").Message} message
 * @param {import("../engine/server.js").Server} server
 * @param {import("../../protocol/types.js").Site} site
 */
export function actions(message, server, site) {
  const button = element("button", {
    className: "copy",
    ariaLabel: strings.copy,
    title: strings.copy,
  });
  button.onclick = () => copy(button, message.text);
  const row = element("div", { className: "actions", ariaLive: "off" }, button);
  if (!site.feedback) return row;
  // Without the chunk there is nothing to press, and the next answer tries again.
  chunk("feedback.js", location.href).then(
    ({ addFeedback }) => addFeedback(row, message, server, strings),
    () => {},
  );
  return row;
}
