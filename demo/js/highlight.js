/** Colours the source of tools.py for the "How it works" panel. */

import { h } from "./dom.js";

// Python's strings: triple-quoted, formatted, double-quoted and single-quoted.
const STRINGS = [
  /"""[^]*?"""/,
  /\bf"(?:\{[^}\n]*\}|\\.|[^"\\\n])*"/,
  /"(?:\\.|[^"\\\n])*"/,
  /'(?:\\.|[^'\\\n])*'/,
];

// This covers only the Python that tools.py uses. Each group's name is a class in panel.css.
const TOKEN = new RegExp(
  [
    /(?<comment>#.*)/,
    new RegExp(`(?<string>${STRINGS.map((form) => form.source).join("|")})`),
    /(?<decorator>@[\w.]+)/,
    /\b(?<keyword>async|await|def|else|for|from|if|import|in|is|not|or|raise|return|None|True)\b/,
    /(?<=\bdef )(?<definition>\w+)/,
  ]
    .map((part) => part.source)
    .join("|"),
  "g",
);

/**
 * Splits Python source into text and coloured spans, which together read exactly as the source.
 * @param {string} source
 */
export function highlight(source) {
  /** @type {(Node | string)[]} */
  const parts = [];
  let end = 0;
  for (const match of source.matchAll(TOKEN)) {
    const [kind] = Object.entries(match.groups ?? {}).filter(([, text]) => text)[0];
    parts.push(source.slice(end, match.index), h("span", { class: kind }, match[0]));
    end = match.index + match[0].length;
  }
  return [...parts, source.slice(end)];
}
