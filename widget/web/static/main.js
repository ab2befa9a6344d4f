/**
 * The entry point of static/main.js: the chat of a static export, where a worker stands in for the
 * server.
 */

import { startFrame } from "../frame/start.js";
import { find } from "../frame/view/dom.js";
import { Engine } from "./engine.js";
import { Store } from "./store.js";

/** @type {import("./types.js").Settings} */
const settings = JSON.parse(find("#static").textContent ?? "");
const key = new URLSearchParams(location.search).get("key") ?? "";
const site = Object.hasOwn(settings.sites, key) ? settings.sites[key].frame : undefined;
if (!site) console.error(`Pagehand: this export has no site with the key "${key}".`);
// Always allow the export's own origin, so that the export works wherever it is hosted. A page on
// that origin could reach into the frame anyway.
const origins = site ? [...site.origins, location.origin] : [];

const folder = new URL(".", location.href);
const store = new Store(folder, settings.retentionDays);
const engine = new Engine(folder, key, settings);
// Start the large download only when the visitor focuses the chat. The frame itself loads on a mere
// hover.
addEventListener("focusin", () => engine.start(), { once: true });

const pageOrigin = location.hash.slice(1);
/** @type {import("../protocol/types.js").FrameUser | undefined} */
let visitor;
/**
 * The token of the conversation that was last recorded as the visitor's.
 * @type {string | undefined}
 */
let noted;

startFrame(/** @type {import("../protocol/types.js").Site} */ ({ ...site, key, origins }), {
  onUser(user) {
    if (user.identity && !visitor?.identity) {
      console.warn(
        "Pagehand: a static export cannot verify identity tokens. It takes them on trust.",
      );
    }
    visitor = user;
    store.noteVisitor(pageOrigin, user.era);
  },

  async transport({ path, tab, token = "", body = "{}" }, signal) {
    if (token && token !== noted) store.noteVisitor(pageOrigin, visitor?.era, (noted = token));
    const request = { path, token, tab, body };
    const answer = (await atRest(request)) ?? (await engine.ask(request, signal));
    const headers = { "Content-Type": answer.type };
    return new Response(answer.body, { status: answer.status, headers });
  },
});

/**
 * Answers from the stored snapshot if the conversation has nothing under way. After a page load,
 * the conversation then shows without waiting for Python.
 * @param {import("./types.js").ApiRequest} request
 * @returns {Promise<import("./types.js").ApiAnswer | undefined>}
 */
async function atRest({ path, token }) {
  if (engine.ready || !/^conversation($|\?|\/stop)/.test(path)) return;
  engine.start();
  const record = await store.change(token, () => undefined).catch(() => undefined);
  if (!record?.snapshot || record.release !== settings.release) return;
  return { status: 200, type: "application/json", body: record.snapshot };
}
