/**
 * The card on which the visitor allows, edits or declines a call. It draws what
 * `engine/cards.js` holds, and tells the conversation what the visitor does.
 */

import { chunk } from "../../protocol/chunk.js";
import { argumentsOn, awaitsPreview, isDangerous } from "../engine/cards.js";
import { checkEdit } from "../engine/previews.js";
import { drawArguments } from "./arguments.js";
import { element } from "../view/dom.js";
import { fileInputs } from "./file-input.js";
import { foldButton } from "./fold.js";
import { questionOf } from "./question.js";
import { scrollUpTo } from "./scroll.js";
import { frameLocale, strings } from "./strings.js";

/**
 * @typedef {import("../engine/cards.js").Card} Card
 * @typedef {import("../../protocol/types.js").Previewed} Previewed
 * @typedef {ReturnType<typeof import("./edit.js").createEditor>} Editor
 */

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
  /** The arguments as text. */
  #list;
  /** Holds the arguments as text, or else the editor. */
  #arguments;
  /** @type {HTMLElement | undefined} The button that unfolds the arguments. */
  #fold;
  /** Set only while the editor is in view, because Allow takes only what the visitor can see. */
  #isEditing = false;
  /** Set from a press of Allow until the page has checked the edit. */
  #isChecking = false;
  /** @type {Previewed | undefined} The preview that is being drawn, or has been. */
  #drawing;
  /** @type {Previewed | undefined} The preview that is on the card, with its display. */
  #seen;
  /** Aborted when that preview leaves the card. */
  #previewLife = new AbortController();
  #inputs;
  #conversation;
  #drawDisplay;
  #signal;

  /**
   * @param {import("../engine/conversation.js").Conversation} conversation
   * @param {Card} card
   * @param {import("../view/shown.js").DrawDisplay} drawDisplay
   * @param {AbortSignal} signal Aborted once the card has left the log.
   */
  constructor(conversation, card, drawDisplay, signal) {
    this.card = card;
    this.#conversation = conversation;
    this.#drawDisplay = drawDisplay;
    this.#signal = signal;
    this.#inputs = inputs.get(card) ?? { files: {} };
    inputs.set(card, this.#inputs);
    signal.addEventListener("abort", () => this.#previewLife.abort());

    const { form, files: fileParameters = [], preview } = card.call.approval ?? {};
    const { files } = this.#inputs;
    const args = argumentsOn(card);
    // A preview words its own question, which need not mention any argument.
    const said = preview ? [] : questionOf(card.call, args, frameLocale()).said;
    this.#list = drawArguments(args, form?.parameters, frameLocale(), said);
    this.#arguments = element("div", {}, this.#list);
    this.#preview.hidden = !preview;
    this.#edit.hidden = !Object.keys(form?.parameters.properties ?? {}).length;
    if (card.refused) this.#problem.textContent = `${strings.check_values} ${card.refused}`;
    this.#allow.onclick = (event) => isSingle(event) && allowTogether([this], false);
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
    else scrollUpTo(this.node);
  }

  /** Whether a preview is still to come or being drawn, or an edit is being checked. */
  get isWaiting() {
    return this.#lacksPreview || this.#isChecking;
  }

  get #lacksPreview() {
    return awaitsPreview(this.card) || this.#seen !== this.card.previewed;
  }

  /**
   * Handles a press of Allow up to the answer. Resolves to the function that gives the answer, or
   * to nothing if the form has a problem, which it then shows.
   * @returns {Promise<((withAll: boolean) => void) | undefined>}
   */
  async prepareAllow() {
    const { card } = this;
    // A script or an extension can change a field without any event.
    this.#reportEdit();
    const [{ revision }, seen] = [card, this.#seen];
    if (this.#isEditing && !(await this.#isEditSound())) return;
    return (withAll) => {
      // What the visitor typed after the press is not what they allowed.
      if (card.revision !== revision) return;
      this.#conversation.answer(card, { allowed: true, seen, withAll });
    };
  }

  async #isEditSound() {
    const { card } = this;
    const editor = /** @type {Editor} */ (this.#inputs.editor);
    if (this.#isChecking || !editor.isComplete()) return false;
    const { revision } = card;
    this.#isChecking = true;
    this.#conversation.changed();
    const problems =
      card.previewed?.problems ??
      (await checkEdit(this.#conversation, card, this.#signal).catch(() => []));
    this.#isChecking = false;
    this.#conversation.changed();
    if (this.#signal.aborted || card.revision !== revision) return false;
    editor.showProblems(problems, true);
    return !problems.length;
  }

  /** Brings the elements in line with the card. */
  update() {
    const { card, node } = this;
    if (this.#drawing !== card.previewed) this.#drawPreview(card.previewed);
    const isWaiting = this.#lacksPreview;
    const preview = this.#seen?.preview;
    // An edit with a problem cannot be allowed, so it needs no warning.
    const isMarked = !isWaiting && isDangerous(card) && !card.previewed?.problems;
    const question =
      preview?.question ?? questionOf(card.call, argumentsOn(card), frameLocale()).text;
    setText(this.#question, question);
    setText(this.#danger, isMarked ? strings.dangerous : "");
    setText(this.#repeat, card.call.approval?.repeat ? strings.repeat : "");
    const hint = strings.press_allow.replace("{allow}", () => strings.allow);
    setText(this.#hint, card.hint ? hint : "");
    node.classList.toggle("dangerous", isMarked);
    this.#allow.disabled = this.isWaiting || card.lacksFile;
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
    const { preview, refusal, problems } = previewed;
    if (problems) this.#inputs.editor?.showProblems(problems, false);
    if (refusal?.notice) parts.push(element("p", { className: "caution" }, refusal.notice));
    if (!preview && !problems)
      parts.push(element("p", { className: "caution" }, strings.preview_failed));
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
    if (!this.#isEditing) scrollUpTo(this.node);
  }

  /** @param {boolean} isFolded Under a preview, the arguments are one press away. */
  #foldArguments(isFolded) {
    const isEmpty = !this.#isEditing && this.#list.hidden;
    if (isFolded && !isEmpty) {
      if (!this.#fold) this.#arguments.before((this.#fold = foldButton(this.#arguments)));
      return;
    }
    this.#fold?.remove();
    this.#fold = undefined;
    this.#arguments.hidden = isEmpty;
  }

  #reportEdit() {
    const { card } = this;
    const { editor } = this.#inputs;
    if (!editor || !this.#isEditing) return;
    const { revision } = card;
    this.#conversation.change(card, { edited: editor.read() });
    if (card.revision !== revision) editor.showProblems([], false);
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
    editor.node.oninput = editor.node.onchange = () => this.#reportEdit();
    this.#foldArguments(false);
    this.#arguments.replaceChildren(editor.node);
    this.#reportEdit();
    if (!card.refused) this.#problem.textContent = "";
    if (focus) editor.focus();
    this.#edit.hidden = true;
    scrollUpTo(this.node);
  }
}

/**
 * Allows the cards in their order, or none of them if the form of one has a problem.
 * @param {CardView[]} views
 * @param {boolean} withAll Whether the visitor pressed "Allow all".
 */
export async function allowTogether(views, withAll) {
  const answers = await Promise.all(views.map((view) => view.prepareAllow()));
  if (answers.every(Boolean)) for (const answer of answers) answer?.(withAll);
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
