/**
 * The entry point of inspector.js, which shows the site's developer the page's tools and calls.
 * `data-debug` loads it.
 */

import { placeOf } from "../../loader/place.js";
import { element } from "../../frame/view/dom.js";
import { directCalls } from "../direct/calls.js";
import { createSurface } from "../direct/surface.js";
import { createCallList } from "./calls.js";
import { createDisplays } from "./displays.js";
import css from "./inspector.css";
import { createOperationSearch } from "./operations.js";
import { createRoom } from "./room.js";
import { createToolList } from "./tools.js";

const FOLDED = "pagehand-inspector-folded";
// A window this wide has room for the inspector beside the open chat.
const WIDE = "(min-width: 900px)";

/**
 * Adds the inspector to the page.
 * @param {import("../direct/calls.js").Page} page
 */
export async function start(page) {
  const { core, python } = page;
  const direct = directCalls(page);
  const panes = element("div", { className: "panes" });
  /** @type {ReturnType<typeof createCallList>} */
  let calls;
  /** @type {ReturnType<typeof createToolList>} */
  let tools;
  /** @type {ReturnType<typeof createOperationSearch>} */
  let operations;

  /**
   * Builds empty panes. This runs again at each change of user, so that no call or typed text is
   * left.
   */
  function begin() {
    calls = createCallList();
    operations = createOperationSearch(page.host, () => core.registry.changed());
    tools = createToolList(
      (name, args, more) => direct.call({ caller: "hand", name, arguments: args, ...more }),
      () => createDisplays(page),
      operations.node,
    );
    panes.replaceChildren(calls.section, tools.section);
    tools.showFailures(python.failures);
    python.whenReady().then(tools.finishLoading);
    core.session.signal.addEventListener("abort", begin);
    core.registry.changed();
  }

  page.host.settings.debug = true;
  page.host.observers.add((call, news) => calls.show(call, news));
  // Only the chat knows of calls that never reach the page: declined or invalid ones, and those for
  // articles.
  core.listeners.add((event, _, call) => event === "call" && calls.showFromChat(call));
  python.watchers.add(() => tools.showFailures(python.failures));
  direct.watchTools((declared) => {
    operations.update();
    tools.show([...declared, ...operations.found]);
  });
  begin();

  await core.parsed;
  const { host, root } = createSurface("pagehand-inspector", css);
  const makeRoom = createRoom(core.launcher.box);
  const mount = () => {
    const place = placeOf(core.options.debug);
    if (host.isConnected && (!place || place === host.parentNode)) return;
    const shown = place ? panes : floating(panes, /left/i.test(core.options.position ?? ""));
    root.replaceChildren(shown);
    makeRoom(place ? undefined : shown);
    host.classList.toggle("docked", !!place);
    if (place) place.replaceChildren(host);
    else document.documentElement.append(host);
  };
  mount();
  // The inspector's place can come and go, when a router swaps the body or changes the route.
  new MutationObserver(mount).observe(document, { childList: true, subtree: true });
}

/**
 * Wraps the panes in a panel that floats over the page and can be folded.
 * @param {HTMLElement} panes
 * @param {boolean} right Whether the panel goes on the right, because the launcher is on the left.
 */
function floating(panes, right) {
  const summary = element("summary", {}, "Pagehand inspector");
  const details = element("details", { open: matchMedia(WIDE).matches }, summary, panes);
  try {
    if (sessionStorage.getItem(FOLDED)) details.open = false;
    summary.onclick = () => sessionStorage.setItem(FOLDED, details.open ? "yes" : "");
  } catch {
    // Where storage is blocked, the next page does not remember that the panel was folded.
  }
  const className = right ? "floating right" : "floating";
  return element(
    "aside",
    { className, ariaLabel: "Pagehand inspector", lang: "en", dir: "ltr" },
    details,
  );
}
