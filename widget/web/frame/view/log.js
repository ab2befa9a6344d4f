/** Draws the conversation: messages, and a line or a card for each call. */

import { actions, isAnswer } from "./actions.js";
import { bubble } from "./bubble.js";
import { cardEntries, standIn } from "./card-entries.js";
import { element } from "./dom.js";
import { Entries } from "./entries.js";
import { retriedCalls } from "./retries.js";
import { displayDrawer, shown } from "./shown.js";
import { strings } from "./strings.js";
import { cardsOnShow, isActive, nextInLine } from "../engine/state.js";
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
    const { state, changed } = conversation;
    const { snapshot, stream, drafts } = state;
    const onShow = cardsOnShow(state);
    const settled = this.#settled;
    const replaced = settled.findIndex(
      ({ message }, index) => message !== snapshot.messages[index],
    );
    if (replaced >= 0) settled.length = replaced;
    const start = settled.at(-1)?.end ?? 0;
    /** @type {Message[]} */
    const sending = drafts.map((draft) => ({ ...draft, role: "user" }));
    const unsettled = snapshot.messages.slice(settled.length);
    const retried = retriedCalls(unsettled);
    const lastTurn = snapshot.messages.findLastIndex(({ role }) => role === "user");
    /** @type {Entry[]} */
    const entries = [];
    for (const message of [...unsettled, ...(stream ? [stream] : []), ...sending]) {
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
        // The basic model searches with nearly every message, just to see what there is.
        if (this.#site.basic && ["search_entries", "find_tools"].includes(call.name)) continue;
        const seen = retried.has(call.id) ? { ...call, state: "retried" } : call;
        entries.push(...this.#callEntries(conversation, seen, onShow));
        const isLastOfSeveral = onShow.length > 1 && call.id === onShow.at(-1)?.id;
        const allowAll = isLastOfSeveral && cardEntries(changed)?.allowAll(state, onShow);
        if (allowAll) entries.push(allowAll);
      }
      /** @param {CallView} call Until its turn is over, a failed call may yet be made good. */
      const mayBeRetried = (call) => call.state === "failed" && settled.length > lastTurn;
      const mayChange = calls.some(
        (call) =>
          isOpen(call) ||
          mayBeRetried(call) ||
          (call.approval && !cardEntries(changed)) ||
          conversation.page.undo.get(call.id) === "undo",
      );
      const done = message === snapshot.messages[settled.length] && !mayChange;
      if (done && message !== snapshot.messages.at(-1))
        settled.push({ message, end: start + entries.length });
    }
    this.#entries.reconcile(entries, start);
  }

  /**
   * Returns what the log shows of one call: its card, or else its receipt and its line of activity,
   * followed by its code and its displays.
   * @param {import("../engine/conversation.js").Conversation} conversation
   * @param {CallView} call
   * @param {import("../engine/cards.js").Card[]} onShow
   * @returns {Entry[]}
   */
  #callEntries(conversation, call, onShow) {
    const { state, page, changed } = conversation;
    const drawDisplay = displayDrawer(page, this.#site, this.#pageUrl);
    const card = onShow.find(({ id }) => id === call.id);
    const cards = call.approval ? cardEntries(changed) : undefined;
    const entries = call.approval && !cards ? standIn(call.id, changed) : [];
    if (card && cards) {
      entries.push(cards.card(conversation, card, drawDisplay));
    } else {
      const receipt = cards?.receipt(conversation, call, drawDisplay);
      if (receipt) entries.push(receipt);
      const isHeld = state.cards.get(call.id)?.allowed && call !== nextInLine(state);
      const progress = isHeld ? strings.call_queued : state.progress.get(call.id);
      const undo = page.undo.get(call.id);
      const draw = () => {
        const line = activity(call, progress, this.#site.basic);
        const onclick = () => page.tell("undo", { callId: call.id });
        const button = element("button", { onclick }, strings.undo);
        if (undo) line.append(" · ", undo === "undo" ? button : strings[undo]);
        return line;
      };
      // An agent's question that names no tool has no label, and leaves only its receipt.
      if (call.label || !call.byAgent)
        entries.push({ key: call.id, look: [call.state, call.label, progress, undo], draw });
    }
    const code = call.name === "run_python" && call.arguments.code;
    if (typeof code === "string") {
      entries.push({ key: `${call.id} code`, look: 0, draw: () => folded(code) });
    }
    (page.shown.get(call.id) ?? call.displays)?.forEach((kind, index) => {
      /** @type {Entry["draw"]} */
      const draw = (signal) => shown(conversation, { callId: call.id, index }, drawDisplay, signal);
      entries.push({ key: `${call.id} ${index}`, look: kind, draw });
    });
    return entries;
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
  // The basic model may have misread a value, and a read has no card that would show it.
  const given = basic && call.readOnly ? argumentsOf(call) : "";
  if (given)
    line.append(element("span", { className: "detail" }, " · ", element("bdi", {}, given)));
  if (detail) line.append(element("span", { className: "detail" }, ` · ${detail}`));
  line.dataset.state = isOpen(call) ? "running" : call.state;
  return line;
}

/**
 * A call's arguments on one line, as in "query: teapots, max price: 50".
 * @param {CallView} call
 */
const argumentsOf = (call) =>
  Object.entries(call.arguments)
    .filter(([, value]) => value !== "")
    .map(([name, value]) => {
      const text = typeof value === "string" ? value : JSON.stringify(value);
      return `${name.replaceAll("_", " ")}: ${text}`;
    })
    .join(", ");
