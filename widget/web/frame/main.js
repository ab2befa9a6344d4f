/** The entry point of frame.js: the chat frame of a site whose assistant runs on a server. */

import { startFrame } from "./start.js";
import { find } from "./view/dom.js";

// Browsers let a request of up to 64 KB outlive its page. A character can take three bytes.
const KEEPALIVE_CHARS = 20000;

startFrame(JSON.parse(find("#site").textContent ?? ""), {
  transport: ({ path, body, tab, token, identity }, signal) =>
    fetch(`api/${path}`, {
      method: body ? "POST" : "GET",
      headers: {
        "Content-Type": "application/json",
        "Pagehand-Tab": tab,
        ...(token && { Authorization: `Bearer ${token}` }),
        ...(identity && { "Pagehand-Identity": identity }),
      },
      body,
      // A result must reach the server even if its handler has just left for a page without the
      // chat.
      keepalive: path.endsWith("/result") && !!body && body.length < KEEPALIVE_CHARS,
      credentials: "omit",
      signal,
    }),
});
