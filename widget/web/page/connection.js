/**
 * The page's end of the port to one frame. docs/protocol.md lists its methods.
 *
 * A connection serves one session. After a change of user, any late message from the old frame goes
 * to the session that has ended, and so changes nothing.
 */

import { forScripts } from "../protocol/json.js";
import { Peer } from "../protocol/rpc.js";
import { TurnContext } from "./context.js";
import { conversationOf, dequeue, isHidden } from "./conversation.js";
import { describePage } from "./describe.js";
import { chatMethods } from "./host/chat.js";
import { staying } from "./host/leaving.js";
import { named, renew } from "./naming.js";
import { Selection } from "./selection/selection.js";
import { siteContext } from "./site-context.js";
import { Tab } from "./tab.js";
import { watchIfUnnamed } from "./unnamed.js";

/**
 * @typedef {object} Visit What the page holds for one visitor.
 * @property {import("../loader/session.js").Session} session
 * @property {import("./host/undelivered.js").Undelivered} undelivered
 * @property {import("./displays/store.js").DisplayStore} displays
 *
 * @typedef {object} Parts The parts of the page that a connection works with.
 * @property {import("../loader/core.js").Core} core
 * @property {import("./tools.js").Tools} tools
 * @property {import("./frame.js").Frame} frame
 * @property {Visit} visit
 * @property {() => void} onOpen Called once the frame has said hello.
 *
 * @typedef {Record<string, import("../protocol/rpc.js").Handler>} Methods
 */

/** Answers one frame's requests, and sends it the page's notifications. */
export class Connection {
  /** Whether the frame has been given the session. Until then, notifications to it are dropped. */
  isOpen = false;
  #isClosed = false;
  #tab = new Tab();
  /**
   * The conversation's messages, for `getMessages()`.
   * @type {import("../types/pagehand.js").Message[]}
   */
  #messages = [];
  /** Whether the tab's conversation was hidden when the frame last heard of the session. */
  #wasHidden = false;
  /** @type {Selection | undefined} Set only if the site's model is told of the page. */
  #selection;
  #context = new TurnContext();
  #parts;
  #peer;

  /**
   * @param {MessagePort} port
   * @param {Parts} parts
   */
  constructor(port, parts) {
    this.#parts = parts;
    const onShown = (/** @type {object} */ shown) => this.notify("frame/shown", shown);
    this.#peer = new Peer(port, {
      ...chatMethods(parts.tools, parts.visit, onShown),
      ...this.#sessionMethods(),
      ...this.#pageMethods(),
      "page/hello": (site) => this.#hello(site),
      "page/working": ({ working }) => this.#tab.showLife(working),
      "page/gone": async ({ tab }) => ({ gone: await this.#tab.findsGone(tab) }),
    });
  }

  /** @type {(method: string, params?: object) => void} */
  notify(method, params) {
    if (this.isOpen) this.#peer.notify(method, params);
  }

  messages() {
    return this.#parts.visit.session.signal.aborted ? [] : structuredClone(this.#messages);
  }

  /** Tells the frame that the page has named its user, or no longer knows the user. */
  tellSession() {
    const { session } = this.#parts.visit;
    const revealed = this.#wasHidden ? conversationOf(session) : undefined;
    this.notify("frame/session", { user: this.#user(), revealed });
  }

  /**
   * Called when the page unloads. The port stays open, so that a result on its way can still reach
   * the frame.
   */
  leave() {
    this.#tab.leave();
  }

  close() {
    this.#isClosed = true;
    this.leave();
    this.#peer.close();
    this.#selection?.close();
    this.#parts.tools.analysis.join();
    this.#parts.tools.joinApi();
  }

  /** @returns {import("../protocol/types.js").FrameUser} */
  #user() {
    const { session } = this.#parts.visit;
    const { identity, knowsUser, era } = session;
    this.#wasHidden = isHidden(session);
    return { identity, knowsUser, era: era.id };
  }

  /**
   * Answers the frame's first request: takes the site's limits, and returns the tab's conversation.
   * @param {Record<string, any>} site
   * @returns {Promise<import("../protocol/types.js").Hello | undefined>}
   */
  async #hello({ maxTools, imageOrigins, writesCode, forms, api, pageContext, ...limits }) {
    const { core, tools, frame, visit, onOpen } = this.#parts;
    const { session, undelivered } = visit;
    await core.watching;
    if (session.signal.aborted || this.#isClosed) return;
    frame.show();
    if (!core.options.maxTools) core.maxTools = maxTools;
    Object.assign(tools.host.settings, limits);
    tools.page.imageOrigins = imageOrigins;
    this.isOpen = true;
    tools.analysis.join(writesCode ? this.#peer : undefined);
    tools.joinApi(api ? this.#peer : undefined);
    tools.forms.join(this.#peer, { forms, isBasic: !writesCode });
    if (pageContext) {
      this.#selection = new Selection(session, (shown) => this.notify("frame/selection", shown));
    }
    onOpen();
    const { token, user, busy, drafts } = conversationOf(session);
    // Find the drafts that another tab is sending. This happens if the visitor duplicated a tab
    // while it was starting a conversation. Sending them from here too would start a second
    // conversation and act twice, so they go back to the message box.
    const returned = drafts.filter(({ tab }) => !token && tab && !this.#tab.follows(tab));
    for (const { id } of returned) dequeue(session, id);
    return {
      tab: this.#tab.id,
      user: this.#user(),
      conversation: { token, user, busy, drafts: conversationOf(session).drafts },
      returned: returned.map(({ text }) => text),
      unfinished: undelivered.tokens().filter((other) => other !== token),
      url: location.href,
      language: document.documentElement.lang,
      inline: core.launcher.box.className === "inline",
      color: core.options.color,
      pythonFailed: tools.python.failures.length > 0,
    };
  }

  /**
   * The methods by which the frame reads and changes the visitor's session.
   * @returns {Methods}
   */
  #sessionMethods() {
    const { core, tools, visit } = this.#parts;
    const { session, undelivered, displays } = visit;
    /** @type {(change: (params: any) => void) => import("../protocol/rpc.js").Handler} */
    const saving = (change) => (params) => {
      change(params);
      tools.update();
    };
    return {
      "page/queue": saving(({ id, text }) => {
        session.queue({ id, text, tab: this.#tab.id });
        this.#selection?.sendWith(id);
      }),
      "page/unselect": ({ part }) => this.#selection?.takeOff(part),
      "page/dequeue": saving(({ id }) => dequeue(session, id)),
      "page/save": saving(({ called, ...conversation }) => {
        session.write({ ...conversation, drafts: conversationOf(session).drafts });
        watchIfUnnamed(core, session, called);
      }),
      "page/switch": saving(() => {
        session.write({ token: "", user: "", busy: false, drafts: [], watched: undefined });
        session.write({ selected: undefined });
        tools.host.forget();
      }),
      "page/forget": ({ token, id }) => {
        undelivered.forget(token);
        displays.forget(id);
      },
      "page/identity": async ({ refused }) => {
        // A Python script may still be about to give `identify` its function.
        if (!session.source) await tools.python.whenReady();
        await renew(core, refused);
      },
      "page/context": async ({ withPage, messageId, readAfter }) => ({
        entries: await this.#context.entries({ messageId, readAfter }, async () => ({
          page: withPage && { ...describePage(), ...this.#selection?.of(messageId) },
          site: await siteContext(session),
          sandbox: tools.analysis.state,
        })),
      }),
      "page/display": ({ callId, index, from }) => displays.read(callId, index, from),
      "page/messages": ({ since, add }) => {
        const known = this.#messages.findLastIndex(({ id }) => id === since) + 1;
        this.#messages = this.#messages.slice(0, known).concat(add);
      },
    };
  }

  /**
   * The methods by which the frame drives the page and its Python.
   * @returns {Methods}
   */
  #pageMethods() {
    const { core, tools, frame, visit } = this.#parts;
    return {
      "page/ready": () => {
        if (core.state.ready) return;
        core.state.ready = true;
        tools.update();
        visit.displays.sweep();
        core.emit("ready");
      },
      "page/intent": tools.wake,
      "page/settled": async ({ tool, finished }, { onProgress }) => {
        tools.analysis.analysed = finished.includes("run_python");
        await tools.ready(tool, onProgress);
        // Wait until the user is named and signs.js is listening, because a handler may leave the
        // page.
        await Promise.all([named(visit.session.naming), core.watching]);
        await staying();
        // Check for a change of user now, so that the frame hears of it before this answer lets it
        // act.
        core.user.catchUp();
      },
      "page/attached": ({ files }) => (tools.analysis.files = files),
      "page/words": (words) => (tools.forms.words = words),
      "page/undo": ({ callId }) => tools.forms.provider?.undo(callId),
      "page/enlarge": ({ enlarged }) => frame.enlarge(enlarged),
      "page/status": ({ status }) => core.setStatus(status),
      "page/event": ({ event, payload }) => core.emit(event, forScripts(payload), payload),
      "page/retry": () => tools.python.retry(),
      "page/reload": () => location.reload(),
      "page/close": () => core.show(false),
      "page/warn": ({ text }) => console.error("Pagehand: %s", text),
    };
  }
}
