/** What the assistant may know of the page: its address and its visible text, never a form's values. */

const EXCERPT_CHARS = 3000;
const SKIPPED =
  "script, style, noscript, template, nav, textarea, select, output, py-script, py-config, " +
  "[contenteditable], [role=textbox], [role=combobox], [aria-hidden=true], [data-pagehand-ignore]";

export function describePage() {
  return {
    // A fragment never leaves the browser otherwise, and sign-in flows put tokens there.
    url: location.href.split("#")[0],
    title: document.title,
    description: document.querySelector("meta[name=description i]")?.getAttribute("content"),
    excerpt: excerpt(document.querySelector("main:not([hidden]), [role=main]") ?? document.body),
  };
}

/** @param {Element | null} root */
function excerpt(root) {
  let text = "";
  /** @param {Node} node */
  function read(node) {
    if (node instanceof Text) text += node.data.replace(/\s+/g, " ");
    if (!(node instanceof Element) || node.matches(SKIPPED)) return;
    const { display, visibility } = getComputedStyle(node);
    if (display === "none" || visibility === "hidden") return;
    const inline = display.startsWith("inline") && node.localName !== "br";
    const gap = display === "table-cell" ? " " : inline ? "" : "\n";
    if (!text.endsWith(gap)) text += gap;
    for (const child of node.childNodes) {
      if (text.length > EXCERPT_CHARS) break;
      read(child);
    }
    if (!text.endsWith(gap)) text += gap;
  }
  if (root && !root.closest(SKIPPED)) read(root);
  return text
    .replace(/ *\n\s*/g, "\n")
    .trim()
    .slice(0, EXCERPT_CHARS);
}
