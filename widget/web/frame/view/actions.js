/** The row of buttons under a finished answer. */

import { chunk } from "../../protocol/chunk.js";
import { copy } from "./copy.js";
import { element } from "./dom.js";
import { strings } from "./strings.js";

/**
 * Whether a message is a finished answer, which can be copied and rated. `rate` in
 * `core/conversation.py` applies the same rule.
 * @param {import("../../protocol/types.js").Message} message
 */
export const isAnswer = ({ role, text, calls, ending }) =>
  role === "assistant" && !!text && calls?.length === 0 && ending !== "cut";

/**
 * Returns the row with Copy and, if the site collects feedback, the rating buttons.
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
  // If feedback.js fails to load, this answer has no rating buttons. The next answer tries again.
  chunk("feedback.js", location.href).then(
    ({ addFeedback }) => addFeedback(row, message, server, strings),
    () => {},
  );
  return row;
}
