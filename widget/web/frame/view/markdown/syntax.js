/** Markdown as models write it, which is GitHub's with a few differences. */

import { Lexer, Tokenizer } from "marked";

/** @typedef {import("marked").Token} Token */

const CJK = String.raw`[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{scx=Hang}\p{sc=Thai}\uff00-\uffef]`;
// CommonMark wants a space outside `**Note:**`, and these scripts put none between words. A
// noncharacter on each side of the mark counts as a letter there. `dialect.py` does the same.
const BESIDE_CJK = RegExp(
  String.raw`(?<=${CJK})(\*+|~~)(?=[^\s*~])|(?<=[^\s*~\\])(\*+|~~)(?=${CJK})`,
  "gu",
);
const PAD = "\ufdd0";
// Nor does a space end an address. One may have such letters of its own, after a slash or the like.
const AFTER_ADDRESS = RegExp(
  String.raw`${PAD}|[“”]|(?=\p{P}|\p{S})${CJK}|(?<=[a-z\d)])${CJK}`,
  "iu",
);
const FORMULA = /^(?:\$\$([^$]{1,2000})\$\$|\\\(([^]{1,500}?)\\\)|\\\[([^]{1,2000}?)\\\])/;
// Two more stand in for characters that the parser would take as markup, and lose.
const [PIPE, MORE_THAN] = ["\ufdd1", "\ufdd2"];

/** @param {string} text A `|` in a cell's code ends no cell, and `- > 5 kg` is no quote. */
export const prepare = (text) =>
  text
    .replace(/\r\n?/g, "\n")
    .replace(/^ *\|.*`.*/gm, (row) =>
      row.replace(/`[^`]+`/g, (code) => code.replace(/(?<!\\)\|/g, PIPE)),
    )
    .replace(/^( *(?:[-*+]|\d+[.)]) +)>(?==? ?[$€£¥]?\d)/gm, `$1${MORE_THAN}`);

class Dialect extends Tokenizer {
  html() {
    return undefined;
  }

  /**
   * @param {string} source HTML stays text, but for a line break, which a table's cell has no other
   *   way to write.
   */
  tag(source) {
    const [raw] = /^<\/?br\s*\/?>\n?/i.exec(source) ?? [];
    return /** @type {any} */ (raw && { type: "br", raw });
  }

  /** @param {string} source A footnote is not a link's definition, which would be hidden. */
  def(source) {
    return /^ *\[\^/.test(source) ? undefined : super.def(source);
  }

  /** @type {Tokenizer["del"]} One tilde is a range, or "about". */
  del(source, masked, before) {
    return source.startsWith("~~") ? super.del(source, masked, before) : undefined;
  }

  /** @type {Tokenizer["emStrong"]} One star between digits is a product. */
  emStrong(source, masked, before = "") {
    return /\d/.test(before) && /^\*\d/.test(source)
      ? undefined
      : super.emStrong(source, masked, before);
  }

  /** @param {string} source */
  url(source) {
    const whole = super.url(source);
    const end = whole?.raw.search(AFTER_ADDRESS) ?? -1;
    return end < 0 ? whole : super.url(source.slice(0, end));
  }
}

/**
 * @param {string} source A formula is shown as code, or its backslashes and stars would be lost.
 */
function formula(source) {
  const [raw, ...inner] = FORMULA.exec(source) ?? [];
  const text = inner.join("").trim();
  // Brackets are also escaped just to be brackets, and `$$` is also a restaurant's price.
  if (raw && (raw[1] === "(" || /[\\^_=]/.test(text))) return { type: "codespan", raw, text };
}

/** @this {{lexer: Lexer}} @param {string} source */
function script(source) {
  const [raw, tag, inner, note] =
    /^<(su[bp])>([^<]{1,80})<\/\1>|^\[\^([\w-]{1,20})\](?::(?= ))?/.exec(source) ?? [];
  if (raw) return { type: tag ?? "sup", raw, tokens: this.lexer.inlineTokens(inner ?? note) };
}

/**
 * The blocks of a text. What is inside each is parsed only when `inline` is asked for it.
 * @param {string} text
 */
export function parse(text) {
  const lexer = new Lexer({
    gfm: true,
    breaks: true,
    tokenizer: new Dialect(),
    extensions: {
      renderers: {},
      childTokens: {},
      inline: [formula, script],
      startInline: [(rest) => rest.indexOf("$$")],
    },
  });
  const blocks = lexer.blockTokens(text, lexer.tokens);
  const waiting = new Map(lexer.inlineQueue.map(({ src, tokens }) => [tokens, src]));
  /** @param {Token[]} tokens A token's own. */
  const inline = (tokens) => {
    const source = waiting.get(tokens);
    return source === undefined
      ? tokens
      : lexer.inlineTokens(source.replace(BESIDE_CJK, `${PAD}$&${PAD}`), [...tokens]);
  };
  return { blocks, inline };
}

/** @param {string} text A token's, as it was written. */
export const literal = (text) =>
  text.replaceAll(PAD, "").replaceAll(PIPE, "|").replaceAll(MORE_THAN, ">");

/** @param {string} text A token's, with references such as `&amp;` resolved. */
export const decoded = (text) =>
  literal(text).replace(/&#?\w{1,32};/g, (reference) => {
    const found = new DOMParser().parseFromString(`<p>${reference}`, "text/html").body.textContent;
    // HTML would also read the start of `&notes;` as a reference.
    return /.;$/.test(found) ? reference : found;
  });
