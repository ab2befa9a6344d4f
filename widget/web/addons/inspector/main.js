/** inspector.js: the page's tools and calls, for the site's developer. `data-debug` loads it. */

import { Broker } from "../broker/broker.js";
import { createSurface } from "../broker/surface.js";
import { element } from "../../frame/view/dom.js";
import { createCallList } from "./calls.js";
import css from "./inspector.css";
import { createToolList } from "./tools.js";

const FOLDED = "pagehand-inspector-folded";
// Where there is room beside the open chat.
const WIDE = "(min-width: 900px)";

/** @param {import("../../page/host/providers.js").Wiring} wiring */
export async function start(wiring) {
  const { core } = wiring;
  const broker = (wiring.broker ??= new Broker(wiring));
  broker.debug = true;
  const calls = createCallList();
  const tools = createToolList((name, args) => broker.call("hand", name, args));

  broker.observers.add(calls.show);
  // Only the chat knows of a call that ended on the server: declined, invalid, or for an article.
  core.listeners.add((event, call) => event === "call" && calls.showFromChat(call));
  broker.watchTools(tools.show);
  wiring.settled().then(tools.settled);

  await core.parsed;
  const { host, root } = createSurface("pagehand-inspector", css);
  const panes = element("div", { className: "panes" }, calls.section, tools.section);
  const mount = () => {
    const place = core.inspectorPlace();
    if (host.isConnected && (!place || place === host.parentNode)) return;
    root.replaceChildren(place ? panes : floating(panes, /left/i.test(core.options.position ?? "")));
    host.classList.toggle("docked", !!place);
    if (place) place.replaceChildren(host);
    else document.documentElement.append(host);
  };
  mount();
  // Its place can come and go, in a swap of the body or a change of route.
  new MutationObserver(mount).observe(document, { childList: true, subtree: true });
}

/**
 * @param {HTMLElement} panes
 * @param {boolean} right Away from the launcher.
 */
function floating(panes, right) {
  const summary = element("summary", {}, "Pagehand inspector");
  const details = element("details", { open: matchMedia(WIDE).matches }, summary, panes);
  try {
    if (sessionStorage.getItem(FOLDED)) details.open = false;
    summary.onclick = () => sessionStorage.setItem(FOLDED, details.open ? "yes" : "");
  } catch {
    // Where storage is blocked, each page starts afresh.
  }
  const className = right ? "floating right" : "floating";
  return element("aside", { className, ariaLabel: "Pagehand inspector", lang: "en", dir: "ltr" }, details);
}
