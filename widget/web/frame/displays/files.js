/** Draws the File display, and makes the links by which the visitor saves a file. */

import { element } from "../view/dom.js";
import { icon } from "./parts.js";
import { breathe } from "./slices.js";

// A multiple of four, so that each piece is base64 by itself.
const PIECE_CHARS = 4 * 65536;

/**
 * Decodes base64 into the parts of a Blob, pausing so that a large file does not freeze the page.
 * @param {string} base64
 */
export async function decode(base64) {
  const pieces = [];
  for (let at = 0; at < base64.length; at += PIECE_CHARS) {
    const text = atob(base64.slice(at, at + PIECE_CHARS));
    const bytes = new Uint8Array(text.length);
    for (let byte = 0; byte < text.length; byte++) bytes[byte] = text.charCodeAt(byte);
    pieces.push(new Blob([bytes]));
    await breathe();
  }
  return pieces;
}

/**
 * Returns a blob URL for the content. The URL is revoked when the signal is aborted.
 * @type {(content: BlobPart[], type: string, signal: AbortSignal) => string}
 */
export function addressOf(content, type, signal) {
  signal.throwIfAborted();
  const url = URL.createObjectURL(new Blob(content, { type }));
  signal.addEventListener("abort", () => URL.revokeObjectURL(url));
  return url;
}

/**
 * Returns a link that saves the content. A blob URL has this document's origin, so HTML or SVG
 * opened from it could run scripts. With the type application/octet-stream, even "Open in new tab"
 * only saves the file.
 * @type {(name: string, content: BlobPart[], signal: AbortSignal) => HTMLAnchorElement}
 */
export const downloadLink = (name, content, signal) =>
  element("a", { download: name, href: addressOf(content, "application/octet-stream", signal) });

/**
 * Draws a file's name and size, with a link to save it.
 * @type {import("./main.js").Renderer}
 */
export async function file({ name: given, data }, { signal }) {
  // Remove control characters: a right-to-left override could make "fdp.exe" look like a PDF.
  const name = given.replace(/[\p{Cc}\p{Bidi_Control}]/gu, "").trim() || "file";
  const content = await decode(data);
  const bytes = content.reduce((sum, piece) => sum + piece.size, 0);
  const [amount, unit] =
    bytes < 1e6 ? [Math.max(bytes / 1e3, 0.1), "kilobyte"] : [bytes / 1e6, "megabyte"];
  const size = amount.toLocaleString(undefined, { style: "unit", unit, maximumFractionDigits: 1 });
  const link = downloadLink(name, content, signal);
  link.append(element("bdi", {}, name));
  return element(
    "div",
    { className: "file" },
    icon("download"),
    link,
    element("bdi", { className: "size" }, size),
  );
}
