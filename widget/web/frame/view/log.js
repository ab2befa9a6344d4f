/** Draws the conversation: messages, and a line or a card for each call. */

import { actions, isAnswer } from "./actions.js";
import { card } from "./card.js";
import { element } from "./dom.js";
import { link } from "./link.js";
import { markdown } from "./markdown.js";
import { shown } from "./shown.js";
import { signed } from "./signed.js";
import { strings } from "./strings.js";
import { isOpen } from "../../protocol/types.js";

/**
 * @typedef {import("../../protocol/types.js").CallView} CallView
 * @typedef {object} Entry
 * @property {string} key
 * @property {unknown} look Whatever `draw` depends on: it is drawn again only if this changes.
 * @property {(signal: AbortSignal) => HTMLElement} draw The signal is aborted once it has left the log.
 */

const MARKER = / ?\[source:[^\]]*(\]|$)| ?\[(s|so|sou|sour|sourc|source)?$/gi;

export class Log {
  /** @type {Map<string, {look: string, node: HTMLElement, life: AbortController}>} */
  #drawn = new Map();
  #root;
  #pageUrl;
  #site;

  /**
   * @param {HTMLElement} root
   * @param {string} pageUrl
   * @param {import("../../protocol/types.js").Site} site
   */
  constructor(root, pageUrl, site) {
    this.#site = site;
    this.#root = root;
    this.#pageUrl = pageUrl;
  }

  /** @param {import("../engine/conversation.js").Conversation} conversation */
  draw(conversation) {
    const { snapshot, stream, drafts, claims, driving, page } = conversation;
    /** @type {import("../../protocol/types.js").Message[]} */
    const sending = drafts.map((draft) => ({ ...draft, role: "user" }));
    /** @type {Entry[]} */
    const entries = [];
    for (const message of [...snapshot.messages, ...(stream ? [stream] : []), ...sending]) {
      const { id, text, sources, ending, calls = [] } = message;
      const streaming = driving && message === stream;
      if (text.trim() || sources?.length) {
        const look = [text, sources?.length ?? 0, streaming];
        entries.push({ key: id, look, draw: () => this.#bubble(message, streaming, conversation.server) });
      }
      if (ending) {
        const draw = () => element("p", { className: "activity" }, strings[`ending_${ending}`]);
        entries.push({ key: `${id} ending`, look: ending, draw });
      }
      if (this.#site.feedback && isAnswer(message)) entries.push({ key: `${id} actions`, look: 0, draw: () => actions(message, conversation.server) });
      for (const call of calls) {
        // The basic model searches just to weigh the articles against the tools.
        if (this.#site.basic && call.name === "search_entries") continue;
        const asking = claims.asking?.id === call.id ? claims.asking : undefined;
        const progress = claims.progress.get(call.id);
        const draw = () => (asking ? card(call, asking) : activity(call, progress, this.#site.basic));
        entries.push({ key: call.id, look: [call.state, progress, asking?.key, asking?.hint], draw });
        const code = call.name === "run_python" && call.arguments.code;
        if (typeof code === "string") entries.push({ key: `${call.id} code`, look: 0, draw: () => folded(code) });
        (page.shown.get(call.id) ?? call.displays)?.forEach((kind, index) => {
          /** @type {Entry["draw"]} */
          const draw = (signal) => shown(conversation, { callId: call.id, index }, this.#site, this.#pageUrl, signal);
          entries.push({ key: `${call.id} ${index}`, look: kind, draw });
        });
      }
    }
    this.#reconcile(entries);
  }

  /**
   * Leaves unchanged entries alone, so that selections and focus survive.
   * @param {Entry[]} entries
   */
  #reconcile(entries) {
    const drawn = new Map();
    for (const { key, look: parts, draw } of entries) {
      const look = JSON.stringify(parts);
      const before = this.#drawn.get(key);
      const life = before?.look === look ? undefined : new AbortController();
      drawn.set(key, life ? { look, node: draw(life.signal), life } : before);
    }
    for (const [key, entry] of this.#drawn) {
      if (drawn.get(key) === entry) continue;
      entry.node.remove();
      entry.life.abort();
    }
    [...drawn.values()].forEach(({ node }, index) => {
      const present = this.#root.children[index] ?? null;
      if (present !== node) this.#root.insertBefore(node, present);
    });
    this.#drawn = drawn;
  }

  /**
   * @param {import("../../protocol/types.js").Message} message
   * @param {boolean} streaming
   * @param {import("../engine/server.js").Server} server
   */
  #bubble({ role, text, sources }, streaming, server) {
    // The server takes citation markers out of a message once it is whole.
    const plain = sources ? text : text.replace(MARKER, "");
    const content = role === "user" ? text : markdown(plain, this.#pageUrl);
    const bubble = element("div", { className: `bubble ${role}`, dir: "auto" }, content);
    if (sources?.length) {
      const items = sources.map((source) => element("li", {}, signed(this.#source(source), source, server)));
      bubble.append(element("ul", { className: "sources", ariaLabel: strings.sources }, ...items));
    }
    // A screen reader should hear the finished message, not every token of it.
    if (streaming) bubble.setAttribute("aria-live", "off");
    return bubble;
  }

  /** @param {import("../../protocol/types.js").Source} source One with no address is shown by the assistant. */
  #source({ id, title, url, anchor }) {
    const path = id.split("/").map(encodeURIComponent).join("/");
    const address = url ?? `articles/${this.#site.key}/${path}.html${anchor ? `#${anchor}` : ""}`;
    // A path from the root is the site's. Any other starts here, as in the export of a documentation site.
    const isOwn = !/^(?:\/|https?:)/i.test(address);
    return link(isOwn ? new URL(address, location.href).href : address, this.#pageUrl, title);
  }
}

/** @param {string} code */
const folded = (code) =>
  element("details", { className: "code" }, element("summary", {}, strings.code), element("pre", { dir: "ltr" }, code));

/**
 * @param {CallView} call
 * @param {string | undefined} progress
 * @param {boolean} basic That model says a failure's notice itself.
 */
function activity(call, progress, basic) {
  const notice = call.state === "failed" && !basic && call.notice;
  const detail = isOpen(call) ? progress : notice || strings[`call_${call.state}`];
  const line = element("p", { className: "activity" }, element("bdi", {}, call.label));
  if (detail) line.append(element("span", { className: "detail" }, ` · ${detail}`));
  line.dataset.state = isOpen(call) ? "running" : call.state;
  return line;
}
