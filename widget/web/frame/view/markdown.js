/** The model's text as DOM. It runs and loads nothing: HTML stays text, and an image is a link. */

import { anchor, destination } from "./link.js";
import { patch } from "./markdown/patch.js";
import { decoded, literal, parse, prepare } from "./markdown/syntax.js";
import { finish } from "./markdown/unfinished.js";
import { strings } from "./strings.js";

/**
 * @typedef {import("marked").Token} Token
 * @typedef {import("./markdown/patch.js").Part} Part
 * @typedef {import("./markdown/patch.js").Shape} Shape
 */

// Each quote or list within another is parsed anew, and indented further.
const TOO_DEEP = /^(?:[ \t]*(?:>|[-*+][ \t]|\d+[.)][ \t])){20}/m;
// Whatever level the model chose, a heading comes straight under the chat's title.
const TAGS = { paragraph: "p", heading: "h2", list_item: "li" };

/** Keeps the children of a node in step with a text that grows. */
export class Markdown {
  /** The start of the text, whose blocks no later piece can change. */
  #settled = "";
  #settledBlocks = 0;
  #root;
  #pageUrl;

  /**
   * @param {Node} root
   * @param {string} pageUrl Relative links are the page's, not the frame's.
   */
  constructor(root, pageUrl) {
    this.#root = root;
    this.#pageUrl = pageUrl;
  }

  /**
   * @param {string} text
   * @param {boolean} [growing] Whether more is to come.
   */
  show(text, growing = false) {
    try {
      return this.#render(prepare(text), growing);
    } catch {
      // One message that cannot be rendered must not take the chat with it.
    }
    [this.#settled, this.#settledBlocks] = ["", 0];
    patch(this.#root, [{ tag: "p", attributes: { class: "plain" }, children: () => [text] }], true);
  }

  /** @type {(text: string, growing: boolean) => void} */
  #render(text, growing) {
    // The whole is read once more at the end, where a link's address may be defined.
    if (!growing || !text.startsWith(this.#settled)) [this.#settled, this.#settledBlocks] = ["", 0];
    const rest = text.slice(this.#settled.length);
    if (TOO_DEEP.test(rest)) throw new RangeError("Too deep");
    const { blocks, inline } = parse(growing ? finish(rest) : rest);
    const shown = blocks.filter(({ type }) => type !== "space" && type !== "def");
    const shapes = /** @type {Shape[]} */ (partsOf(shown, inline, this.#pageUrl));
    shapes.forEach((shape, index) => {
      // Each block has its own direction, except the first, from which the bubble takes its own.
      if (index + this.#settledBlocks) shape.attributes = { dir: "auto", ...shape.attributes };
    });
    patch(this.#root, shapes, !growing, this.#settledBlocks);

    // The last block may yet turn out to belong to the one before it.
    if (shown.length < 3) return;
    const done = blocks
      .slice(0, blocks.indexOf(shown[shown.length - 2]))
      .map(({ raw }) => raw)
      .join("");
    if (!rest.startsWith(done)) return;
    this.#settled += done;
    this.#settledBlocks += shown.length - 2;
  }
}

/**
 * Every tag and attribute is named here. Of the text, only a checked address reaches an attribute.
 * @param {Token[]} tokens
 * @param {(tokens: Token[]) => Token[]} inline
 * @param {string} pageUrl
 * @param {boolean} [isInLink]
 * @returns {Part[]}
 */
function partsOf(tokens, inline, pageUrl, isInLink = false) {
  /** @param {{tokens?: Token[]}} token */
  const inside = (token) => partsOf(inline(token.tokens ?? []), inline, pageUrl, isInLink);
  /** @type {(tag: string, attributes: Shape["attributes"], ...children: Part[]) => Shape} */
  const shape = (tag, attributes, ...children) => ({ tag, attributes, children: () => children });
  /** @type {(tag: string) => (cells: import("marked").Tokens.TableCell[]) => Shape} */
  const row = (tag) => (cells) => ({
    tag: "tr",
    source: JSON.stringify(cells),
    children: () => cells.map((cell) => shape(tag, { align: cell.align }, ...inside(cell))),
  });

  return /** @type {import("marked").Tokens.Generic[]} */ (tokens).flatMap((token) => {
    const { type, raw, text } = token;
    switch (type) {
      case "paragraph":
      case "heading":
      case "list_item": {
        // An item's text becomes a paragraph when its list gets a blank line. Here it always is
        // one.
        const blocks = () =>
          token.tokens?.map((each) =>
            each.type === "text" ? { ...each, type: "paragraph" } : each,
          );
        return {
          tag: TAGS[type],
          source: raw,
          children: () => inside(type === "list_item" ? { tokens: ticked(blocks()) } : token),
        };
      }
      case "blockquote":
      case "strong":
      case "em":
      case "del":
      case "sub":
      case "sup":
      case "br":
      case "hr":
        return { tag: type, children: () => inside(token) };
      case "list":
        return shape(
          token.ordered ? "ol" : "ul",
          { start: token.ordered ? token.start : null },
          ...inside({ tokens: token.items }),
        );
      case "table": {
        const head = shape("thead", {}, row("th")(token.header));
        const table = shape("table", {}, head, shape("tbody", {}, ...token.rows.map(row("td"))));
        return shape("div", { class: "table scrolls", tabindex: 0 }, table);
      }
      case "code": {
        const copy = shape("button", {
          class: "copy",
          "aria-label": strings.copy_code,
          title: strings.copy_code,
        });
        return shape(
          "div",
          { class: "listing", dir: "ltr" },
          shape("pre", {}, shape("code", {}, literal(text))),
          copy,
        );
      }
      case "codespan":
        return shape("code", { dir: "ltr" }, literal(text));
      case "link":
      case "image": {
        const href = token.autolink ? literal(token.href) : decoded(token.href);
        const content = !text
          ? [href]
          : token.autolink
            ? [literal(text)]
            : type === "image"
              ? [decoded(text)]
              : partsOf(inline(token.tokens ?? []), inline, pageUrl, true);
        // An image inside a link is only that link's text, so that a click has one meaning.
        return isInLink ? content : linkShape(href, pageUrl, content);
      }
      case "checkbox":
        return token.checked ? "☑ " : "☐ ";
      case "escape":
        return text;
      case "text":
        return token.tokens ? inside(token) : decoded(raw);
      default:
        return [];
    }
  });
}

/**
 * A link that the model wrote. One to another origin names its host, and `leave.js` opens it.
 * @type {(href: string, pageUrl: string, content: Part[]) => Shape}
 */
function linkShape(href, pageUrl, content) {
  const attributes = anchor(href, pageUrl);
  if (attributes?.target !== "_blank")
    return { tag: attributes ? "a" : "span", attributes, children: () => content };

  const url = new URL(attributes.href);
  const host = destination(url);
  const [text] = content;
  // A text that is the real address, with no user name before its host, already shows the host.
  const plainTexts =
    url.host && !url.username && !url.password ? [host, url.origin, url.href] : [host];
  const showsHost = content.length === 1 && plainTexts.some((plain) => plain === text);
  const label = {
    tag: "span",
    attributes: { class: "host", dir: "ltr" },
    children: () => [`(${host})`],
  };
  return {
    tag: "a",
    attributes: { role: "link", tabindex: 0, "data-address": url.href },
    children: () => (showsHost ? content : [...content, " ", label]),
  };
}

/** @param {Token[]} [blocks] A list item's blocks. Its checkbox goes on its first line of text. */
function ticked(blocks = []) {
  const [box, first, ...rest] = blocks;
  if (box?.type !== "checkbox" || first?.type !== "paragraph") return blocks;
  return [{ ...first, tokens: [box, { ...first, type: "text" }] }, ...rest];
}
