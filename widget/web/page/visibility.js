/**
 * The one rule for what a sighted visitor could read by scrolling. Whatever is read from the page
 * for the model passes it, because hidden text can hold secrets, or orders for the model.
 *
 * Content is visible when all three of these hold:
 * 1. Nothing conceals it, as `display: none` or a closed `<details>` does. That is decided here.
 * 2. It lies where scrolling reaches and no box clips it. `visibility/areas.js` decides that.
 * 3. It is drawn in a colour that can be seen. `visibility/ink.js` decides that.
 */

import { areasInside, areasOfPage, isEmpty, overlap } from "./visibility/areas.js";
import { MIN_OPACITY, hasInk, opacityOf } from "./visibility/ink.js";

/**
 * @typedef {object} View How an element is shown, with all that its ancestors do to it.
 * @property {Element} element
 * @property {CSSStyleDeclaration} style
 * @property {View | undefined} parent
 * @property {number} opacity
 * @property {boolean} isFlipped Whether its back faces the visitor.
 * @property {import("./visibility/areas.js").Areas} areas Where its content can be seen.
 */

// Text of 4 px has about this much room for each character. Smaller text cannot be read.
const MIN_SQUARE_PX_PER_CHAR = 8;
// A control that is smaller than this cannot be used.
const MIN_CONTROL_PX = 4;
// Only the start of a very long text is measured and returned, which bounds the time it takes.
const MEASURED_CHARS = 12000;
// A box that clips all of its content is searched for positioned children only up to this size.
const SEARCHED_ELEMENTS = 500;
// The length is limited because some scripts put no spaces between words.
const WORD = /\S{1,20}/gu;
// Unicode's tags and further variation selectors draw nothing, yet a model can read a text in them.
export const UNDRAWN = /[\u{e0000}-\u{e0fff}]/gu;
// The children of these elements are shown only by a browser that lacks the element.
const HOLDS_FALLBACK = new Set(["canvas", "video", "audio", "iframe"]);
const SVG_DEFINITIONS = new Set(["defs", "symbol", "clipPath", "mask", "pattern", "marker"]);

/** The page as it is laid out now. It keeps what it has measured, so make one for each reading. */
export class Visibility {
  /** @type {Map<Element, View | undefined>} A concealed element has no view. */
  #views = new Map();
  #page = areasOfPage();
  #range = document.createRange();

  /**
   * The words of a text node that the visitor can read, with their white space.
   * @param {Text} node
   * @param {number} start
   * @param {number} end
   */
  text(node, start, end) {
    const parent = parentOf(node);
    const view = parent && this.#view(parent);
    if (!view || isFoldedAway(node, view)) return "";
    const text = node.data.slice(start, Math.min(end, start + MEASURED_CHARS));
    // A space has no box where a line wraps, but it still separates two words.
    if (!text.trim()) return text;
    if (view.style.visibility !== "visible") return "";

    const lines = this.#boxes(node, start, start + text.length);
    const shown = lines.filter((line) => isWithin(line, view));
    if (!shown.length || !isLegible(text, lines) || !hasInk(view, shown[0])) return "";
    const isWhole =
      shown.length === lines.length &&
      lines.every((line) => overlap(line, view.areas.flow).width > line.width - 2);
    /** @type {(word: string, at: number) => string} */
    const ifShown = (word, at) =>
      this.#boxes(node, start + at, start + at + word.length).some((box) => isWithin(box, view))
        ? word
        : "";
    return (isWhole ? text : text.replace(WORD, ifShown)).replace(UNDRAWN, "");
  }

  /**
   * Whether an element's own box can be seen, as a form's control must be.
   * @param {Element} element
   */
  shows(element) {
    const view = this.#view(element);
    if (view?.style.visibility !== "visible") return false;
    const { width, height } = overlap(element.getBoundingClientRect(), view.areas.flow);
    return Math.min(width, height) >= MIN_CONTROL_PX;
  }

  /**
   * Whether anything inside an element may be visible. If not, a reader can skip all of it.
   * @param {Element} element
   */
  mayShowContent(element) {
    const view = this.#view(element);
    if (!view) return false;
    return !isEmpty(view.areas.flow) || !element.getElementsByTagName("*")[SEARCHED_ELEMENTS];
  }

  /** @type {(node: Text, start: number, end: number) => DOMRect[]} One box for each line. */
  #boxes(node, start, end) {
    this.#range.setStart(node, start);
    this.#range.setEnd(node, end);
    return [...this.#range.getClientRects()].filter(({ width, height }) => width && height);
  }

  /** @type {(element: Element) => View | undefined} */
  #view(element) {
    if (!this.#views.has(element)) this.#views.set(element, this.#measure(element));
    return this.#views.get(element);
  }

  /** @type {(element: Element) => View | undefined} */
  #measure(element) {
    const above = parentOf(element);
    const parent = above ? this.#view(above) : undefined;
    if (above && (!parent || isFoldedAway(element, parent))) return;
    const style = getComputedStyle(element);
    if (style.display === "none" || SVG_DEFINITIONS.has(element.localName)) return;

    const opacity = (parent?.opacity ?? 1) * opacityOf(style);
    const isParentFlipped = !!parent?.isFlipped && parent.style.transformStyle === "preserve-3d";
    const isTurned =
      style.transform.startsWith("matrix3d") && new DOMMatrix(style.transform).m33 < 0;
    const isFlipped = isParentFlipped !== isTurned;
    if (opacity < MIN_OPACITY || (isFlipped && style.backfaceVisibility === "hidden")) return;

    // A modal dialog is drawn above the page, where none of its ancestors clips it.
    const isModal = element.localName === "dialog" && element.matches(":modal");
    const areas = areasInside(element, style, parent && !isModal ? parent.areas : this.#page);
    return { element, style, parent, opacity, isFlipped, areas };
  }
}

/**
 * The element in which a node is drawn. With a shadow root, that is a slot or the root's host.
 * @param {Element | Text} node
 */
function parentOf(node) {
  const parent = node.assignedSlot ?? node.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  return parent instanceof Element ? parent : undefined;
}

/**
 * Whether a parent is drawn without this child. Browsers still give such a child a size.
 * @type {(child: Node, parent: View) => boolean}
 */
function isFoldedAway(child, { element, style }) {
  if (style.contentVisibility === "hidden" || HOLDS_FALLBACK.has(element.localName)) return true;
  const isClosed = element instanceof HTMLDetailsElement && !element.open;
  return isClosed && child !== element.querySelector(":scope > summary");
}

/**
 * Whether enough of a line or a word is in sight to be read.
 * @type {(box: DOMRect, view: View) => boolean}
 */
function isWithin(box, { areas }) {
  const { width, height } = overlap(box, areas.flow);
  return !isEmpty(areas.flow) && width >= Math.min(box.width / 2, 3) && height >= box.height / 3;
}

/**
 * The room that a text takes shows a tiny font, a scale and squeezed letters alike.
 * @type {(text: string, lines: DOMRect[]) => boolean}
 */
function isLegible(text, lines) {
  const room = lines.reduce((sum, { width, height }) => sum + width * height, 0);
  const drawn = text.replace(UNDRAWN, "").replace(/\s/g, "");
  return room >= drawn.length * MIN_SQUARE_PX_PER_CHAR;
}
