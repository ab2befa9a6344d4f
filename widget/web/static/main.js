/** static/main.js: runs before frame.js, and stands in for the server that the frame expects. */

import { find } from "../frame/view/dom.js";
import { Engine } from "./engine.js";
import { Store } from "./store.js";

/** @type {import("./types.js").Settings} */
const settings = JSON.parse(find("#static").textContent ?? "");
const key = new URLSearchParams(location.search).get("key") ?? "";
if (!Object.hasOwn(settings.sites, key)) {
  console.error(`Pagehand: this export has no site with the key "${key}".`);
}
const site = Object.hasOwn(settings.sites, key) ? settings.sites[key].frame : undefined;
// A page on this origin can reach into the frame anyway, so the export works wherever it is put.
const origins = site ? [...site.origins, location.origin] : [];
find("#site").textContent = JSON.stringify({ ...site, key, origins });

const folder = new URL(".", location.href);
const store = new Store(folder, settings.retentionDays);
const engine = new Engine(folder, key, settings);
// The frame loads on a hover. That is too little reason for a download of this size.
addEventListener("focusin", () => engine.start(), { once: true });

let warned = false;
const network = fetch.bind(window);

window.fetch = async (resource, options = {}) => {
  if (typeof resource !== "string" || !resource.startsWith("api/"))
    return network(resource, options);
  const headers = new Headers(options.headers);
  if (headers.has("Pagehand-Identity") && !warned) {
    warned = true;
    console.warn(
      "Pagehand: a static export cannot verify identity tokens. It takes them on trust.",
    );
  }
  const request = {
    path: resource.slice("api/".length),
    token: headers.get("Authorization")?.replace("Bearer ", "") ?? "",
    body: String(options.body ?? "{}"),
  };
  const { status, type, body } =
    (await atRest(request)) ?? (await engine.ask(request, options.signal));
  return new Response(body, { status, headers: { "Content-Type": type } });
};

/**
 * After a page load, a conversation with nothing under way shows without waiting for Python.
 * @param {import("./types.js").ApiRequest} request
 * @returns {Promise<import("./types.js").ApiAnswer | undefined>}
 */
async function atRest({ path, token }) {
  if (engine.ready || !["conversation", "conversation/stop"].includes(path)) return;
  engine.start();
  const record = await store.change(token, () => undefined).catch(() => undefined);
  if (!record?.snapshot || record.release !== settings.release) return;
  return { status: 200, type: "application/json", body: record.snapshot };
}
