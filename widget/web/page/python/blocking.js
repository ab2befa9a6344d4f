/** A download for Python's `import`, which cannot await. */

/**
 * Returns a file's bytes. The page is blocked until they have arrived.
 * @param {string} url
 */
export function fetchNow(url) {
  const request = new XMLHttpRequest();
  request.open("GET", url, false);
  // In a page, a synchronous request can only return text. With this encoding, the low byte of
  // each character is a byte of the file.
  request.overrideMimeType("text/plain; charset=x-user-defined");
  request.send();
  if (request.status !== 200) throw new Error(`${url} answered ${request.status}.`);
  const text = request.responseText;
  const data = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) data[at] = text.charCodeAt(at);
  return data;
}
