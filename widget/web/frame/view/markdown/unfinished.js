/** The end of an answer that is still being written, as it will most likely read. */

const FENCE = /^[\s>]*(?:[-*+] +|\d+[.)] +)?(`{3,}(?!.*`)|~{3,})(.*)/;
// These could yet be a list's bullet, a rule, a fence, or a line that makes a heading of the one
// above.
const ONLY_MARKS = /^[-=*+_#>|:`~\s]*$/;
const MARK = /\\.|(`+)(?:.*?\1|(.*))|\*+|~~/g;
// Markup that is open for longer than this is not markup.
const REACH = 1000;

/** @param {string} text From the start of a block. */
export function finish(text) {
  const lines = text.split("\n");
  let last = lines.pop() ?? "";
  if (inCode(lines)) return /^\s*[`~]+$/.test(last) ? lines.join("\n") : text;
  if (ONLY_MARKS.test(last)) last = "";
  else if (last.length < REACH && !FENCE.test(last)) last = close(last);
  if (last) lines.push(last);
  // A table's heading is a paragraph until the line under it is whole.
  const [above, row] = [lines.at(-2), lines.at(-1)].map((line) => /^\s*\|/.test(line ?? ""));
  if (row && !above) lines.pop();
  return lines.join("\n");
}

/** @param {string[]} lines */
function inCode(lines) {
  let open = "";
  for (const line of lines) {
    const [, fence, rest] = FENCE.exec(line) ?? [];
    if (!open) open = fence;
    else if (fence?.startsWith(open) && !rest.trim()) open = "";
  }
  return !!open;
}

/**
 * @param {string} line A link shows as its text until its address is whole; emphasis and code are
 *   closed.
 */
function close(line) {
  const shown = line
    .replace(/!?\[([^[\]]*)(\]|\]\((?:[^()]|\([^()]*\)?)*)?$/, "$1")
    .replace(/(<\/?[a-z]{0,3} ?\/?|&#?\w{0,8}|[\s*~`\\]+)$/, "");
  /** @type {string[]} */
  const open = [];
  for (const { 0: mark, 1: ticks, 2: unclosed, index } of shown.matchAll(MARK)) {
    const [before = " ", after = " "] = [shown[index - 1], shown[index + mark.length]];
    if (unclosed !== undefined) open.unshift(ticks);
    else if (ticks || mark[0] === "\\") continue;
    else if (before !== " " && open[0]?.[0] === mark[0] && mark.length >= open[0].length) {
      for (let left = mark.length; left > 0 && open[0]?.[0] === mark[0];)
        left -= open.shift()?.length ?? 0;
    } else if (after !== " " && (mark.length > 1 || before === " ")) open.unshift(mark);
  }
  return shown + open.join("");
}
