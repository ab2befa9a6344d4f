/** frame.js: the chat of a site whose assistant is a server. */

import { startFrame } from "./start.js";
import { find } from "./view/dom.js";

// Browsers let a request of up to 64 KB outlive its page.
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
      // The handler's last act may have been to leave for a page that has no chat.
      keepalive: path.endsWith("/result") && !!body && body.length < KEEPALIVE_CHARS,
      credentials: "omit",
      signal,
    }),
});
