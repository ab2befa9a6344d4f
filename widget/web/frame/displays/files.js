/** Files for the visitor to save. */

import { element } from "../view/dom.js";
import { icon } from "./parts.js";
import { breathe } from "./slices.js";

// A multiple of four, so that each piece is base64 by itself.
const PIECE_CHARS = 4 * 65536;

/** @param {string} base64 */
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

/** @type {(content: BlobPart[], type: string, signal: AbortSignal) => string} An address that lasts until the signal. */
export function addressOf(content, type, signal) {
  signal.throwIfAborted();
  const url = URL.createObjectURL(new Blob(content, { type }));
  signal.addEventListener("abort", () => URL.revokeObjectURL(url));
  return url;
}

/**
 * The address has this origin, so HTML or SVG that opened there could run scripts. As bytes of no
 * known type it is saved, even by "Open in new tab".
 * @type {(name: string, content: BlobPart[], signal: AbortSignal) => HTMLAnchorElement}
 */
export const downloadLink = (name, content, signal) =>
  element("a", { download: name, href: addressOf(content, "application/octet-stream", signal) });

/** @type {import("./main.js").Renderer} */
export async function file({ name: given, data }, { signal }) {
  // A mark that turns the text round could pass "fdp.exe" off as a PDF.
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
