/** Draws the conversation: messages, and a line or a card for each call. */

import { actions, isAnswer } from "./actions.js";
import { bubble } from "./bubble.js";
import { card } from "./card.js";
import { element } from "./dom.js";
import { Entries } from "./entries.js";
import { shown } from "./shown.js";
import { strings } from "./strings.js";
import { cardOnShow, isActive } from "../engine/state.js";
import { isOpen } from "../../protocol/types.js";

/**
 * @typedef {import("../../protocol/types.js").CallView} CallView
 * @typedef {import("../../protocol/types.js").Message} Message
 * @typedef {import("./entries.js").Entry} Entry
 */

export class Log {
  /**
   * Messages that change only by being replaced, and where their entries end.
   * @type {{message: Message, end: number}[]}
   */
  #settled = [];
  /** @type {WeakMap<HTMLElement, ReturnType<typeof bubble>["show"]>} */
  #bubbles = new WeakMap();
  #entries;
  #pageUrl;
  #site;

  /**
   * @param {HTMLElement} root
   * @param {string} pageUrl
   * @param {import("../../protocol/types.js").Site} site
   */
  constructor(root, pageUrl, site) {
    this.#site = site;
    this.#entries = new Entries(root);
    this.#pageUrl = pageUrl;
  }

  /** @param {import("../engine/conversation.js").Conversation} conversation */
  draw(conversation) {
    const { state, page } = conversation;
    const { snapshot, stream, drafts } = state;
    const onShow = cardOnShow(state);
    const settled = this.#settled;
    const replaced = settled.findIndex(
      ({ message }, index) => message !== snapshot.messages[index],
    );
    if (replaced >= 0) settled.length = replaced;
    const start = settled.at(-1)?.end ?? 0;
    /** @type {Message[]} */
    const sending = drafts.map((draft) => ({ ...draft, role: "user" }));
    /** @type {Entry[]} */
    const entries = [];
    for (const message of [
      ...snapshot.messages.slice(settled.length),
      ...(stream ? [stream] : []),
      ...sending,
    ]) {
      const { id, text, sources, ending, calls = [] } = message;
      if (text.trim() || sources?.length)
        entries.push(
          this.#bubble(message, isActive(state) && message === stream, conversation.server),
        );
      if (ending) {
        const draw = () => element("p", { className: "activity" }, strings[`ending_${ending}`]);
        entries.push({ key: `${id} ending`, look: ending, draw });
      }
      if (isAnswer(message))
        entries.push({
          key: `${id} actions`,
          look: 0,
          draw: () => actions(message, conversation.server, this.#site),
        });
      for (const call of calls) {
        // The basic model searches just to weigh the articles against the tools.
        if (this.#site.basic && call.name === "search_entries") continue;
        const asking = onShow?.id === call.id ? onShow : undefined;
        const progress = state.progress.get(call.id);
        const draw = () =>
          asking
            ? card(call, asking, (allowed) => conversation.answer(call.id, allowed))
            : activity(call, progress, this.#site.basic);
        entries.push({
          key: call.id,
          look: [call.state, progress, asking?.key, asking?.hint],
          draw,
        });
        const code = call.name === "run_python" && call.arguments.code;
        if (typeof code === "string")
          entries.push({ key: `${call.id} code`, look: 0, draw: () => folded(code) });
        (page.shown.get(call.id) ?? call.displays)?.forEach((kind, index) => {
          /** @type {Entry["draw"]} */
          const draw = (signal) =>
            shown(conversation, { callId: call.id, index }, this.#site, this.#pageUrl, signal);
          entries.push({ key: `${call.id} ${index}`, look: kind, draw });
        });
      }
      const done = message === snapshot.messages[settled.length] && !calls.some(isOpen);
      if (done && message !== snapshot.messages.at(-1))
        settled.push({ message, end: start + entries.length });
    }
    this.#entries.reconcile(entries, start);
  }

  /**
   * @type {(message: Message, streaming: boolean, server: import("../engine/server.js").Server) =>
   *   Entry}
   */
  #bubble(message, streaming, server) {
    const draw = () => {
      const { node, show } = bubble(message.role, this.#site.key, this.#pageUrl, server);
      this.#bubbles.set(node, show);
      return node;
    };
    return {
      key: message.id,
      look: 0,
      draw,
      update: (node) => this.#bubbles.get(node)?.(message, streaming),
    };
  }
}

/** @param {string} code */
const folded = (code) =>
  element(
    "details",
    { className: "code" },
    element("summary", {}, strings.code),
    element("pre", { dir: "ltr" }, code),
  );

/**
 * @param {CallView} call
 * @param {string | undefined} progress
 * @param {boolean} basic That model says a failure's notice itself.
 */
function activity(call, progress, basic) {
  const notice = !basic && call.notice;
  // A notice takes the place of "failed", but never of the warning that a write may have happened.
  const state = !(notice && call.state === "failed") && strings[`call_${call.state}`];
  const detail = isOpen(call) ? progress : [state, notice].filter(Boolean).join(" · ");
  const line = element("p", { className: "activity" }, element("bdi", {}, call.label));
  if (detail) line.append(element("span", { className: "detail" }, ` · ${detail}`));
  line.dataset.state = isOpen(call) ? "running" : call.state;
  return line;
}
