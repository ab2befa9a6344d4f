/** The chat panel around the log: header, composer, waiting line and notice. */

import { element, find } from "./dom.js";
import { Following } from "./following.js";
import { Log } from "./log.js";
import { noticeOf, waitingText } from "./notices.js";
import { strings } from "./strings.js";
import { statusOf } from "../engine/state.js";

/**
 * @typedef {import("../engine/conversation.js").Conversation} Conversation
 * @typedef {object} Actions
 * @property {(text: string) => void} send
 * @property {() => void} stop
 * @property {() => void} retry
 * @property {() => void} retryPython
 * @property {() => void} reload
 * @property {() => void} restart
 * @property {() => void} close
 */

/** Draws the panel from a conversation's state, and passes the visitor's input to `Actions`. */
export class Panel {
  #input = /** @type {HTMLTextAreaElement} */ (find("textarea"));
  #following = new Following(find("#scroller"));
  #log;
  #actions;
  pythonFailed;
  /** True if the site serves only signed-in users, and the page has named none. */
  signedOut = false;

  /**
   * @param {import("../../protocol/types.js").Site} site
   * @param {{url: string, color?: string, inline?: boolean, pythonFailed?: boolean}} page
   * @param {string[]} suggestions
   * @param {Actions} actions
   */
  constructor(site, { url, color, inline, pythonFailed }, suggestions, actions) {
    this.pythonFailed = pythonFailed;
    this.#actions = actions;
    this.#log = new Log(find("#log"), url, site);
    if (color && CSS.supports("color", color)) document.body.style.setProperty("--accent", color);
    document.documentElement.dataset.theme = site.theme;
    document.title = strings.title;
    this.#input.placeholder = strings.placeholder;
    find("#about").textContent = site.basic ? strings.basic_model : strings.language_model;
    find("#close").onclick = actions.close;
    find("#close").hidden = !!inline;
    document.body.classList.toggle("inline", !!inline);
    this.#offer(find("#suggestions"), suggestions);
    for (const action of /** @type {const} */ (["stop", "restart"])) {
      find(`#${action}`).onclick = () => {
        actions[action]();
        this.focus();
      };
    }
    addEventListener("keydown", (event) => {
      if (event.key === "Escape" && !event.isComposing) actions.close();
    });
    // A full-screen chat closes when a link is followed, or it would hide the page that the link
    // opens.
    find("#log").addEventListener("click", ({ target }) => {
      const leaves = /** @type {Element} */ (target).closest("a[target=_top]");
      if (leaves && innerWidth >= outerWidth) actions.close();
    });
    this.#composer(actions.send);
    document.body.hidden = false;
  }

  focus() {
    this.#input.focus({ preventScroll: true });
  }

  /**
   * Focuses the message box as soon as it has a layout. A frame that the page has just shown may
   * have none yet, and cannot take the focus until it does.
   */
  focusWhenShown() {
    const attempt = () => {
      this.focus();
      if (document.activeElement === this.#input) sizes.disconnect();
    };
    const sizes = new ResizeObserver(attempt);
    sizes.observe(this.#input);
    attempt();
  }

  /**
   * Puts a message that could not be sent back into the message box.
   * @param {string} text
   */
  giveBack(text) {
    this.#setText([text, this.#input.value].filter(Boolean).join("\n"));
  }

  /** @param {Conversation} conversation */
  draw(conversation) {
    const { state } = conversation;
    const status = statusOf(state);
    const busy = status === "thinking" || status === "answering";
    const focusedInLog = find("#log").contains(document.activeElement);
    this.#log.draw(conversation);
    if (focusedInLog && document.activeElement === document.body) this.focus();
    find("#suggestions").hidden = !!state.token || state.drafts.length > 0;
    this.#offer(
      find("#choices"),
      (!state.drafts.length && state.snapshot.messages.at(-1)?.choices) || [],
    );
    // Move the focus before hiding a button that has it, or the keyboard would lose its place.
    if (document.activeElement === find(busy ? "#send" : "#stop")) this.focus();
    find("#send").hidden = busy;
    find("#stop").hidden = !busy;
    setText(find("#waiting"), waitingText(state));

    const { text = "", calm, action, label = strings.retry } = noticeOf(state, this) ?? {};
    find("#notice").hidden = !text;
    find("#notice").classList.toggle("problem", !calm);
    find("#retry").hidden = !action;
    find("#retry").onclick = () => {
      if (action) this.#actions[action]();
      this.focus();
    };
    setText(find("#retry"), label);
    setText(find("#notice p"), text);
    this.#following.keep(state.drafts.at(-1)?.id);
  }

  /**
   * Fills a row with buttons, each of which sends its own text as a message.
   * @param {HTMLElement} row
   * @param {string[]} texts
   */
  #offer(row, texts) {
    if ([...row.children].map((button) => button.textContent).join("\n") === texts.join("\n"))
      return;
    /** @param {string} text */
    const send = (text) => {
      this.#actions.send(text);
      this.focus();
    };
    row.replaceChildren(
      ...texts.map((text) => element("button", { onclick: () => send(text), dir: "auto" }, text)),
    );
  }

  /** @param {(text: string) => void} send */
  #composer(send) {
    const input = this.#input;
    const form = /** @type {HTMLFormElement} */ (find("#composer"));
    form.onsubmit = (event) => {
      event.preventDefault();
      const text = input.value.trim();
      if (!text) return;
      this.#setText("");
      send(text);
      this.focus();
    };
    input.oninput = () => this.#setText(input.value);
    input.onkeydown = (event) => {
      // Safari ends an input method's composition before its Enter arrives, but gives that key the
      // code 229.
      if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229)
        return;
      event.preventDefault();
      form.requestSubmit();
    };
  }

  /** @param {string} text */
  #setText(text) {
    const input = this.#input;
    if (input.value !== text) input.value = text;
    // An empty box with dir="auto" runs left to right, which is wrong for a right-to-left
    // placeholder.
    input.dir = text ? "auto" : document.dir;
    input.style.height = "";
    if (text && input.scrollHeight) input.style.height = `${input.scrollHeight}px`;
  }
}

/**
 * Sets the text only if it differs, because a live region announces every write.
 * @param {HTMLElement} region
 * @param {string} text
 */
function setText(region, text) {
  if (region.textContent !== text) region.textContent = text;
}
