/** inspector.js: the page's tools and calls, for the site's developer. `data-debug` loads it. */

import { element } from "../../frame/view/dom.js";
import { directCalls } from "../direct/calls.js";
import { createSurface } from "../direct/surface.js";
import { createCallList } from "./calls.js";
import { createDisplays } from "./displays.js";
import css from "./inspector.css";
import { createRoom } from "./room.js";
import { createToolList } from "./tools.js";

const FOLDED = "pagehand-inspector-folded";
// Where there is room beside the open chat.
const WIDE = "(min-width: 900px)";

/** @param {import("../direct/calls.js").Page} page */
export async function start(page) {
  const { core, python } = page;
  const direct = directCalls(page);
  const panes = element("div", { className: "panes" });
  /** @type {ReturnType<typeof createCallList>} */
  let calls;
  /** @type {ReturnType<typeof createToolList>} */
  let tools;

  /** Each user starts with empty panes: no call, and nothing typed. */
  function begin() {
    calls = createCallList();
    tools = createToolList(
      (name, args, more) => direct.call({ caller: "hand", name, arguments: args, ...more }),
      () => createDisplays(page),
    );
    panes.replaceChildren(calls.section, tools.section);
    tools.showFailures(python.failures);
    python.whenReady().then(tools.finishLoading);
    core.session.signal.addEventListener("abort", begin);
    core.registry.changed();
  }

  page.host.settings.debug = true;
  page.host.observers.add((call, news) => calls.show(call, news));
  // Only the chat knows of a call that ended on the server: declined, invalid, or for an article.
  core.listeners.add((event, _, call) => event === "call" && calls.showFromChat(call));
  python.watchers.add(() => tools.showFailures(python.failures));
  direct.watchTools((declared) => tools.show(declared));
  begin();

  await core.parsed;
  const { host, root } = createSurface("pagehand-inspector", css);
  const makeRoom = createRoom(core.launcher.box);
  const mount = () => {
    const place = core.inspectorPlace();
    if (host.isConnected && (!place || place === host.parentNode)) return;
    const shown = place ? panes : floating(panes, /left/i.test(core.options.position ?? ""));
    root.replaceChildren(shown);
    makeRoom(place ? undefined : shown);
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
  return element(
    "aside",
    { className, ariaLabel: "Pagehand inspector", lang: "en", dir: "ltr" },
    details,
  );
}
