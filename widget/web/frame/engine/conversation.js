/**
 * Carries one conversation forward.
 *
 * The server's snapshot is the truth, and `#step` does whatever it calls for next. A new turn, a
 * page load, a cut stream and a restarted server therefore all take the same path.
 */

import { newId } from "../../protocol/id.js";
import { userOf } from "../../protocol/identity.js";
import { Claims } from "./claims.js";
import { Events } from "./events.js";
import { Lock } from "./locks.js";
import { Refusal, Server, wantsIdentity } from "./server.js";
import { Watch } from "./watch.js";
import { isOpen } from "../../protocol/types.js";

/**
 * @typedef {import("../../protocol/types.js").Snapshot} Snapshot
 * @typedef {import("../../protocol/types.js").Draft} Draft
 * @typedef {object} Watcher
 * @property {() => void} changed
 * @property {(text: string) => boolean} isAssent Whether it is a bare "yes".
 * @property {(text: string) => void} returned A message was not sent; the visitor gets it back.
 */

/** @type {Snapshot} */
const EMPTY = { id: "", version: -1, turn: "closed", messages: [] };
// A page that answers sooner than this does not flash the notice.
const PREPARING_MS = 150;
// In a body that is too large, a shorter message is hardly the cause.
const LONG_MESSAGE_CHARS = 4000;

export class Conversation {
  snapshot = EMPTY;
  /** @type {import("../../protocol/types.js").Message | undefined} The answer as it streams. */
  stream;
  /** @type {string | undefined} The code of what went wrong. */
  problem;
  preparing = false;
  /** How far the download has come that the page's scripts wait for. */
  download = "";
  reconnecting = false;
  driving = false;
  #controller = new AbortController();
  /** @type {"stop" | "retry" | "end" | undefined} */
  #wish;
  #watcher;
  #site;
  /** Until it has something to save, it leaves alone whatever the page holds. */
  #used;
  /** Whether the server has yet to be asked about a conversation from an earlier page. */
  #stale;
  #wasBusy;

  /**
   * @param {import("../../protocol/types.js").Site} site
   * @param {import("./page.js").Page} page
   * @param {Partial<import("../../protocol/types.js").Hello>} saved
   * @param {string | undefined} identity
   * @param {Watcher} watcher
   */
  constructor(site, page, saved, identity, watcher) {
    const { token, busy = false, drafts = [], copied = false, othersIdle = false } = saved;
    this.#site = site;
    this.#used = !!token;
    this.page = page;
    this.drafts = drafts;
    this.#watcher = watcher;
    this.#stale = !!token;
    this.#wasBusy = busy;
    this.events = new Events(page);
    this.lock = new Lock(page, (snapshot) => this.adopt(snapshot));
    this.claims = new Claims(this, othersIdle);
    this.claims.undelivered = !!token;
    this.watch = new Watch(this, site.history, busy);
    this.server = new Server();
    this.server.identity = identity;
    this.server.token = token;
    this.server.renew = (refused, signal) => page.ask("identity", { refused }, signal);
    this.server.onConnection = (reconnecting) => {
      if (reconnecting === this.reconnecting) return;
      this.reconnecting = reconnecting;
      this.changed();
    };
    addEventListener("online", () => this.problem === "offline" && this.drive());
    // The first tab is starting a conversation with these. Sent from here too, they would act twice.
    if (copied && !token && drafts.some((draft) => "user" in draft)) {
      this.#used = true;
      this.#returnDrafts();
    }
  }

  /** @returns {import("../../protocol/types.js").Status} */
  get status() {
    if (this.loading && !this.#wasBusy && !this.drafts.length) return "loading";
    if (!this.driving || this.claims.asking || this.watch.on) return "idle";
    return this.stream ? "answering" : "thinking";
  }

  get loading() {
    return this.#stale && this.driving;
  }

  /** Whether it holds, or may turn out to hold, anything that was said. */
  get begun() {
    return this.#stale || this.snapshot.messages.length > 0;
  }

  /** The server need not send this message again, nor any before it. */
  get since() {
    return this.snapshot.messages.findLast(({ role }) => role === "user")?.id;
  }

  get blank() {
    return !this.server.token && !this.drafts.length;
  }

  /** @param {string | undefined} identity The same user's, or an anonymous visitor's first. */
  identify(identity) {
    this.server.identity = identity;
    // Asking for the conversation makes it this user's on the server too.
    if (this.server.token && !this.driving) this.#stale = true;
    this.#save();
    if (!this.problem || wantsIdentity(this.problem)) this.drive();
  }

  /** @param {string} id */
  call(id) {
    return this.snapshot.messages.at(-1)?.calls?.find((call) => call.id === id);
  }

  /** @param {Draft} draft */
  send(draft) {
    if (this.drafts.some(({ id }) => id === draft.id)) return;
    const { asking } = this.claims;
    // As a message it would decline the call, and the visitor would think it done.
    if (asking && this.#watcher.isAssent(draft.text)) {
      asking.hint = true;
      this.#save();
      return this.changed();
    }
    if (this.watch.on) this.#controller.abort();
    this.drafts.push(draft);
    this.#save();
    asking?.answer();
    this.drive();
  }

  stop() {
    this.#wish = "stop";
    this.#controller.abort();
    this.drive();
  }

  retry() {
    if (this.watch.on) this.#controller.abort();
    // If what failed was a Stop, or only a look at the conversation, that is what is tried again.
    else if (!this.drafts.length && !this.#stale) this.#wish ??= "retry";
    // A tab that could not reach the server only looks again.
    if (!this.#stale && !(this.problem && this.watch.on)) this.watch.elsewhere = false;
    this.drive();
  }

  /** Catches up with what the user has done on other devices. */
  refresh() {
    if (!this.watch.shared || !this.server.token || this.driving || this.problem) return;
    this.#stale = this.watch.elsewhere = true;
    this.drive();
  }

  /** The visitor has started over. Nothing of this conversation reaches the page again. */
  end() {
    this.#wish = "end";
    this.#controller.abort();
    if (this.driving && this.server.token && !this.watch.idle)
      this.server.json("conversation/stop", {}).catch(() => {});
  }

  changed() {
    if (this.#wish !== "end") this.#watcher.changed();
  }

  /** @param {Snapshot} news */
  adopt(news) {
    const { version, messages } = this.snapshot;
    const known = news.since ? messages.findLastIndex(({ id }) => id === news.since) + 1 : 0;
    // Another tab can be further on. This one's next request brings what lies between.
    if (news.version < version || (news.since && !known) || this.#wish === "end") return;
    if (news.version > version) this.lock.share(news);
    this.watch.seen(news);
    const snapshot = (this.snapshot = {
      ...news,
      messages: messages.slice(0, known).concat(news.messages),
    });
    this.claims.seen(snapshot, this.#stale);
    /** @param {{id: string}} message */
    const isStored = ({ id }) => snapshot.messages.some((message) => message.id === id);
    this.drafts = this.drafts.filter((draft) => !isStored(draft));
    if (this.stream && isStored(this.stream)) this.stream = undefined;
    this.events.seen(news, this.#stale);
    this.#stale = this.#wasBusy = false;
    this.#save();
    this.changed();
  }

  /**
   * @param {AbortSignal} signal
   * @param {{id: string, name: string}} [call] About to be claimed; the page also gets its tool ready.
   * @returns {Promise<import("../../protocol/types.js").LockState>}
   */
  pageSettled(signal, call) {
    /** @param {boolean} preparing */
    const show = (preparing) => {
      this.preparing = preparing;
      this.changed();
    };
    const timer = setTimeout(show, PREPARING_MS, true);
    /** @param {string} text */
    const onProgress = (text) => {
      if (call) this.claims.progress.set(call.id, text);
      else this.download = text;
      this.changed();
    };
    const analysed = this.snapshot.messages.some(({ calls }) =>
      calls?.some((one) => one.name === "run_python" && !isOpen(one)),
    );
    return this.page
      .ask("settled", { tool: call?.name, analysed }, signal, onProgress)
      .finally(() => {
        clearTimeout(timer);
        if (call) this.claims.progress.delete(call.id);
        this.download = "";
        if (this.preparing) show(false);
      });
  }

  /** Works until there is nothing left to do. */
  async drive() {
    if (this.driving) return this.changed();
    this.driving = true;
    this.problem = undefined;
    for (let step; (step = this.#step());) {
      const controller = (this.#controller = new AbortController());
      this.lock.join(this.snapshot.id);
      this.changed();
      try {
        await step(controller.signal);
      } catch (error) {
        const interrupted = controller.signal.aborted;
        controller.abort();
        if (!interrupted && !this.#recover(error)) break;
      }
    }
    this.lock.leave();
    this.driving = false;
    this.#save();
    this.changed();
  }

  /** @returns {((signal: AbortSignal) => Promise<unknown>) | undefined} */
  #step() {
    const { server, claims, snapshot } = this;
    // For the agent's own calls there is nothing to do but follow them, in a run.
    const open =
      snapshot.messages.at(-1)?.calls?.filter((call) => isOpen(call) && !call.byAgent) ?? [];
    if (this.#wish === "end") return;
    if (claims.undelivered) return (signal) => claims.deliver(signal);
    if (this.#wish === "stop") return (signal) => this.#stop(signal);
    if (this.#stale)
      return async (signal) => this.adopt(await server.json("conversation", undefined, signal));
    if (this.watch.on) return (signal) => this.watch.step(signal);
    if (!this.drafts.length && snapshot.turn !== "open" && this.#wish !== "retry") return;
    if (!server.token) return (signal) => this.#create(signal);
    if (open.length && !this.drafts.length) return (signal) => claims.settle(open, signal);
    return (signal) => this.#run(signal);
  }

  /** @param {AbortSignal} signal */
  async #create(signal) {
    const { token, snapshot } = await this.server.json(
      "conversations",
      { site: this.#site.key },
      signal,
    );
    this.server.token = token;
    this.adopt(snapshot);
  }

  /** @param {AbortSignal} signal */
  async #run(signal) {
    const retry = this.#wish === "retry";
    this.#wish = undefined;
    this.stream = undefined;
    this.lock.request();
    await this.pageSettled(signal);
    const input = {
      threadId: this.snapshot.id,
      runId: newId(),
      messages: this.drafts
        .slice(0, 1)
        .map(({ id, text }) => ({ id, role: "user", content: text })),
      tools: await this.page.tools(),
      context: await this.page.context(this.#site.pageContext),
      forwardedProps: { retry, since: this.since, after: this.snapshot.messages.at(-1)?.id },
    };
    await this.server.run(input, (event) => this.#onEvent(event), signal);
    this.stream = undefined;
  }

  /** @param {any} event */
  #onEvent({ type, messageId, delta, snapshot, name, value }) {
    if (type === "STATE_SNAPSHOT") return this.adopt(snapshot);
    if (type === "CUSTOM" && name === "warning") return this.page.tell("warn", { text: value });
    if (type === "RUN_STARTED") this.stream = undefined;
    else if (type === "TEXT_MESSAGE_START")
      this.stream = { id: messageId, role: "assistant", text: "" };
    else if (type === "TEXT_MESSAGE_CONTENT" && this.stream) this.stream.text += delta;
    else return;
    this.changed();
  }

  /** @param {AbortSignal} signal */
  async #stop(signal) {
    if (this.server.token) this.adopt(await this.server.json("conversation/stop", {}, signal));
    if (this.#wish === "stop") this.#wish = undefined;
    this.#returnDrafts();
  }

  /**
   * @param {unknown} error
   * @returns {boolean} Whether to go on.
   */
  #recover(error) {
    let code = error instanceof Refusal ? error.code : "frame";
    this.stream = undefined;
    const message = error instanceof Error ? error.message : String(error);
    // Another device is running a write. The message waits for that.
    if (code === "busy") return (this.#stale = this.watch.elsewhere = true);
    if (code === "no_conversation" || code === "other_user") {
      // It has been deleted, or is not this visitor's. What the visitor is sending starts a new one.
      const noticed = this.snapshot.messages.length > 0 && !this.drafts.length;
      this.server.token = undefined;
      this.snapshot = EMPTY;
      this.events.forget();
      this.#stale = false;
      this.lock.leave();
      this.claims.undelivered = false;
      this.#wish = undefined;
      this.#save();
      if (!noticed) return true;
      this.problem = this.claims.beforeStart ? "ended_unrun" : "ended";
      this.events.failed(code, message);
      return false;
    }
    // A message that can never be sent would hold up all that follow it.
    if (code === "too_large" && this.drafts[0]?.text.length > LONG_MESSAGE_CHARS)
      code = "message_too_long";
    if (["message_too_long", "too_large", "bad_request"].includes(code)) this.#returnDrafts();
    this.problem = code;
    this.events.failed(code, message);
    return false;
  }

  #returnDrafts() {
    for (const { text } of this.drafts.splice(0)) this.#watcher.returned(text);
  }

  #save() {
    const { drafts, server, snapshot } = this;
    this.#used ||= !this.blank;
    if (this.#wish === "end" || !this.#used) return;
    const user = userOf(server.identity);
    this.page.tell("save", {
      token: server.token ?? "",
      user,
      drafts: drafts.map((draft) => ({ ...draft, user })),
      busy:
        drafts.length > 0 ||
        (this.#stale ? this.#wasBusy : snapshot.turn === "open" && !this.watch.idle),
    });
  }
}
