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

export class Panel {
  #input = /** @type {HTMLTextAreaElement} */ (find("textarea"));
  #following = new Following(find("#scroller"));
  #log;
  #actions;
  pythonFailed;
  /** The site serves only signed-in users, and its page has named none. */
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
    // Full screen, the chat would hide the page that the visitor has just asked to see.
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

  /** A frame that the page has just shown may have no layout yet. Until it has, nothing in it takes the focus. */
  focusWhenShown() {
    const attempt = () => {
      this.focus();
      if (document.activeElement === this.#input) sizes.disconnect();
    };
    const sizes = new ResizeObserver(attempt);
    sizes.observe(this.#input);
    attempt();
  }

  /** @param {string} text A message that could not be sent. */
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
    // A button that is hidden while it has the focus would leave the keyboard nowhere.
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
   * Buttons that send their own text.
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
      // Safari ends a composition before its Enter arrives, and marks that key with 229.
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
    // With no text to go by, "auto" is left to right, which the placeholder may not be.
    input.dir = text ? "auto" : document.dir;
    input.style.height = "";
    if (text && input.scrollHeight) input.style.height = `${input.scrollHeight}px`;
  }
}

/**
 * A live region announces every write, even of the same text.
 * @param {HTMLElement} region
 * @param {string} text
 */
function setText(region, text) {
  if (region.textContent !== text) region.textContent = text;
}
