/**
 * The card on which the visitor allows, edits or declines a call. It draws what
 * `engine/cards.js` holds, and tells the conversation what the visitor does.
 */

import { chunk } from "../../protocol/chunk.js";
import { argumentsOn, awaitsPreview, canAllow, isDangerous } from "../engine/cards.js";
import { drawArguments } from "./arguments.js";
import { element, find } from "./dom.js";
import { fileInputs } from "./file-input.js";
import { foldButton } from "./fold.js";
import { questionOf } from "./question.js";
import { strings } from "./strings.js";

/**
 * @typedef {import("../engine/cards.js").Card} Card
 * @typedef {import("../../protocol/types.js").Previewed} Previewed
 * @typedef {ReturnType<typeof import("./edit.js").createEditor>} Editor
 */

const MARGIN_PX = 24;

/**
 * What the visitor has typed and chosen. It outlasts the view, since a card whose Allow is turned
 * down is drawn again.
 * @type {WeakMap<Card, {editor?: Editor, files: import("../../protocol/types.js").Files}>}
 */
const inputs = new WeakMap();

export class CardView {
  #question = element("p", { className: "question", dir: "auto" });
  #repeat = element("p", { className: "caution" });
  #danger = element("p", { className: "warning" });
  #problem = element("p", { className: "caution", role: "alert" });
  #hint = element("p", { className: "caution" });
  /** Holds the preview's display, or says why there is none. */
  #preview = element("div", { className: "preview" });
  #allow = element("button", { className: "primary" }, strings.allow);
  #edit = element("button", { onclick: () => this.#openEditor(true) }, strings.edit);
  /** Holds the arguments as text, or else the editor. */
  #arguments;
  /** @type {HTMLElement | undefined} The button that unfolds the arguments. */
  #fold;
  /** Set only while the editor is in view, because Allow takes only what the visitor can see. */
  #isEditing = false;
  /** @type {Previewed | undefined} The preview that is being drawn, or has been. */
  #drawing;
  /** @type {Previewed | undefined} The preview that is on the card, with its display. */
  #seen;
  /** Aborted when that preview leaves the card. */
  #previewLife = new AbortController();
  #inputs;
  #conversation;
  #drawDisplay;

  /**
   * @param {import("../engine/conversation.js").Conversation} conversation
   * @param {Card} card
   * @param {import("./shown.js").DrawDisplay} drawDisplay
   * @param {AbortSignal} signal Aborted once the card has left the log.
   */
  constructor(conversation, card, drawDisplay, signal) {
    this.card = card;
    this.#conversation = conversation;
    this.#drawDisplay = drawDisplay;
    this.#inputs = inputs.get(card) ?? { files: {} };
    inputs.set(card, this.#inputs);
    signal.addEventListener("abort", () => this.#previewLife.abort());

    const { form, files: fileParameters = [], preview } = card.call.approval ?? {};
    const { files } = this.#inputs;
    this.#arguments = element("div", {}, drawArguments(argumentsOn(card)));
    this.#preview.hidden = !preview;
    this.#edit.hidden = !Object.keys(form?.parameters.properties ?? {}).length;
    if (card.refused) this.#problem.textContent = `${strings.check_values} ${card.refused}`;
    this.#allow.onclick = (event) => isSingle(event) && this.allow();
    const decline = () => conversation.answer(card, { allowed: false });
    this.node = element(
      "div",
      { className: "card", role: "group" },
      this.#danger,
      this.#question,
      this.#repeat,
      this.#problem,
      this.#preview,
      this.#arguments,
      ...fileInputs(fileParameters, files, strings, (isReady) =>
        conversation.change(card, { files: { ...files }, lacksFile: !isReady }),
      ),
      this.#hint,
      element(
        "div",
        { className: "choices" },
        element("button", { onclick: (event) => isSingle(event) && decline() }, strings.decline),
        this.#edit,
        this.#allow,
      ),
    );
    if (card.edited || card.refused || form?.asks.length) this.#openEditor(!!card.refused);
  }

  /** Whether a preview is still to come, or still being drawn. */
  get isWaiting() {
    return awaitsPreview(this.card) || this.#seen !== this.card.previewed;
  }

  /** @param {boolean} [withAll] Whether the visitor pressed "Allow all". */
  allow(withAll) {
    if (this.#isEditing && !this.#inputs.editor?.matchesPatterns()) return;
    // A script or an extension can change a field without any event.
    this.#reportEdit();
    this.#conversation.answer(this.card, { allowed: true, seen: this.#seen, withAll });
  }

  /** Brings the elements in line with the card. */
  update() {
    const { card, node } = this;
    if (this.#drawing !== card.previewed) this.#drawPreview(card.previewed);
    const { isWaiting } = this;
    const preview = this.#seen?.preview;
    const isMarked = !isWaiting && isDangerous(card);
    setText(this.#question, preview?.question ?? questionOf(card.call, card.edited));
    setText(this.#danger, isMarked ? strings.dangerous : "");
    setText(this.#repeat, card.call.approval?.repeat ? strings.repeat : "");
    const hint = strings.press_allow.replace("{allow}", () => strings.allow);
    setText(this.#hint, card.hint ? hint : "");
    node.classList.toggle("dangerous", isMarked);
    this.#allow.disabled = isWaiting || !canAllow(card);
    if (!this.#seen) setText(this.#preview, isWaiting ? strings.previewing : "");
    this.#preview.classList.toggle("activity", isWaiting);
    this.#preview.dataset.state = isWaiting ? "running" : "";
    this.#foldArguments(!!preview && !this.#isEditing);
  }

  /** @param {Previewed | undefined} previewed Undefined takes the last preview away. */
  async #drawPreview(previewed) {
    const { style } = this.#preview;
    this.#previewLife.abort();
    const { signal } = (this.#previewLife = new AbortController());
    this.#drawing = previewed;
    this.#seen = undefined;
    // The form below must not jump about while the visitor types in it.
    style.minHeight = `${this.#preview.offsetHeight}px`;
    this.#preview.replaceChildren();
    if (!previewed) return;

    /** @type {HTMLElement[]} */
    const parts = [];
    const { preview, refusal } = previewed;
    if (refusal?.notice) parts.push(element("p", { className: "caution" }, refusal.notice));
    if (!preview) parts.push(element("p", { className: "caution" }, strings.preview_failed));
    try {
      if (preview?.display) parts.push(await this.#drawDisplay(preview.display, signal));
    } catch (error) {
      if (!signal.aborted) this.#conversation.failPreview(this.card, previewed, error);
      return;
    }
    if (signal.aborted) return;
    this.#seen = previewed;
    style.minHeight = "";
    this.#preview.replaceChildren(...parts);
    this.update();
    this.#conversation.changed();
  }

  /** @param {boolean} isFolded Under a preview, the arguments are one press away. */
  #foldArguments(isFolded) {
    const isEmpty = !this.#isEditing && !Object.keys(argumentsOn(this.card)).length;
    if (isFolded && !isEmpty) {
      if (!this.#fold) this.#arguments.before((this.#fold = foldButton(this.#arguments)));
      return;
    }
    this.#fold?.remove();
    this.#fold = undefined;
    this.#arguments.hidden = isEmpty;
  }

  #reportEdit() {
    const { editor } = this.#inputs;
    if (editor && this.#isEditing) this.#conversation.change(this.card, { edited: editor.read() });
  }

  /** @param {boolean} focus Whether the form's first field takes the focus. */
  async #openEditor(focus) {
    const { card } = this;
    const form = card.call.approval?.form;
    /** @type {typeof import("./edit.js") | undefined} */
    const module = await chunk("edit.js", location.href).catch(
      () => void (this.#problem.textContent = strings.error),
    );
    if (!module || !form || this.#isEditing) return;
    const editor = (this.#inputs.editor ??= module.createEditor(form, argumentsOn(card), strings));
    this.#isEditing = true;
    // The form's Add and Remove buttons change the arguments with a click alone.
    editor.node.oninput = editor.node.onchange = editor.node.onclick = () => this.#reportEdit();
    this.#foldArguments(false);
    this.#arguments.replaceChildren(editor.node);
    this.#reportEdit();
    if (!card.refused) this.#problem.textContent = "";
    if (focus) editor.focus();
    this.#edit.hidden = true;
    // The log follows its end as it grows, which would leave the top of a long form out of view.
    requestAnimationFrame(() =>
      setTimeout(() => {
        const scroller = find("#scroller");
        const above =
          this.#question.getBoundingClientRect().top - scroller.getBoundingClientRect().top;
        scroller.scrollTop += Math.min(0, above - MARGIN_PX);
      }),
    );
  }
}

/**
 * Whether a click is not the second of a double click. That one could land on another card, which
 * has moved into the place of the card that the first click answered.
 * @param {MouseEvent} event
 */
export const isSingle = ({ detail }) => detail < 2;

/**
 * Leaves the same text alone, because a screen reader announces each write to the log.
 * @type {(node: HTMLElement, text: string) => void}
 */
function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}
