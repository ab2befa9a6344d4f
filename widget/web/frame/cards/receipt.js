/** What stays in the log of a card that was answered: what was asked, and what was chosen. */

import { readReceipt } from "../engine/previews.js";
import { drawArguments } from "./arguments.js";
import { element } from "../view/dom.js";
import { foldButton } from "./fold.js";
import { formOf, questionOf } from "./question.js";
import { frameLocale, strings } from "./strings.js";

/**
 * Returns the receipt's entry for the log, or nothing if the call had no card that was answered.
 * @param {import("../engine/conversation.js").Conversation} conversation
 * @param {import("../../protocol/types.js").CallView} call
 * @param {import("../view/shown.js").DrawDisplay} drawDisplay
 * @returns {import("../view/entries.js").Entry | undefined}
 */
export function receiptEntry(conversation, call, drawDisplay) {
  // The server's word replaces this frame's own answer as soon as there is one.
  const card =
    call.state === "awaiting_approval" ? conversation.state.cards.get(call.id) : undefined;
  const allowed = call.state === "declined" ? false : (call.allowed ?? card?.allowed);
  if (!call.approval || allowed === undefined) return;
  const edited = allowed ? card?.edited : undefined;
  const happened = { allowed, arguments: edited ?? call.arguments };

  /** @param {AbortSignal} signal */
  function draw(signal) {
    const question = element("bdi", {});
    const choice = element("b", {}, allowed ? strings.allowed : strings.declined);
    const details = element("div", {});
    const fold = foldButton(details);
    const line = element("p", {}, choice, fold);
    const node = element("div", { className: "receipt" }, question, line, details);

    /** @param {import("../engine/previews.js").Receipt} [receipt] */
    async function fill(receipt) {
      const args = (receipt ?? happened).arguments;
      const asked = receipt?.preview?.question;
      const { text, said } = asked
        ? { text: asked, said: [] }
        : questionOf(call, args, frameLocale());
      question.textContent = text;
      const list = drawArguments(args, formOf(call)?.parameters, frameLocale(), said);
      details.append(list);
      const display = receipt?.preview?.display;
      fold.hidden = list.hidden && !display;
      if (!display) return;
      const failed = () => element("p", {}, strings.display_failed);
      list.before(await drawDisplay(display, signal).catch(failed));
    }

    if (call.approval?.preview) readReceipt(conversation, call.id, happened).then(fill);
    else fill();
    return node;
  }

  return { key: `${call.id} receipt`, look: happened, draw };
}
