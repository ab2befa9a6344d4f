/** page.js: loaded on intent. Joins the page to its chat frame and starts Python. */

import { words } from "../loader/words.js";
import { welcomeFrame } from "../protocol/handshake.js";
import { Peer } from "../protocol/rpc.js";
import { describePage } from "./describe.js";
import { chatMethods } from "./host/chat.js";
import { Host } from "./host/host.js";
import { staying } from "./host/leaving.js";
import { javascriptProvider } from "./javascript/provider.js";
import { pythonProvider } from "./python/provider.js";
import { runPython } from "./python/start.js";
import { runScriptsOnce } from "./python/swaps.js";
import { Tab } from "./tab.js";

/**
 * @typedef {object} Page What an add-on, which is bundled apart, gets to work with.
 * @property {import("../loader/core.js").Core} core
 * @property {Host} host
 * @property {() => Promise<void>} settled Once the page's Python has run, failed or had its time.
 */

// The frame greets before it finishes loading, but the two events can arrive in either order.
const GREETING_GRACE_MS = 2000;
const FRAME_WAIT_MS = 30000;
const TICK_MS = 250;

/**
 * @param {import("../loader/core.js").Core} core
 * @returns {import("../loader/core.js").Link}
 */
export function connect(core) {
  const { state, saved, launcher } = core;
  /** @type {Host} */
  const host = new Host(core, {
    python: pythonProvider(core, (id, result) => host.presume(id, result)),
    javascript: javascriptProvider(core.registry),
  });
  /** @type {Page} */
  const page = { core, host, settled: () => runPython(core) };
  const addOns = core.addOns.map((name) =>
    import(`${core.base}${name}.js`)
      .then(({ start }) => void start(page))
      .catch((error) => console.error("Pagehand: %s.js could not load.", name, error)),
  );
  const tab = new Tab();
  /** @type {HTMLIFrameElement | undefined} */
  let frame;
  /** @type {Peer | undefined} Set once the frame has been given the saved state. */
  let peer;
  let answered = false;
  /** @type {ReturnType<typeof setInterval> | undefined} */
  let patience;

  /** @param {number} ms */
  function giveUpAfter(ms) {
    clearInterval(patience);
    // Counted in ticks, so that the time for which Python holds up the page is not the frame's.
    patience = setInterval(() => {
      if ((ms -= TICK_MS) > 0) return;
      removeFrame();
      core.fail(
        `Check that ${core.base} is up, that it has the site "${state.key}", that this site's ` +
          `origins include ${location.origin}, and that the page's CSP allows the frame.`,
      );
    }, TICK_MS);
  }

  function addFrame() {
    frame = document.createElement("iframe");
    frame.title = words()[1];
    const key = encodeURIComponent(state.key ?? "");
    frame.src = `${core.base}frame.html?key=${key}#${location.origin}`;
    answered = false;
    frame.onload = () => answered || giveUpAfter(GREETING_GRACE_MS);
    giveUpAfter(FRAME_WAIT_MS);
    launcher.box.append(frame);
    launcher.mount();
  }

  function removeFrame() {
    clearInterval(patience);
    tab.unlock();
    frame?.remove();
    frame = peer = undefined;
  }

  function reset() {
    removeFrame();
    update();
  }

  function update() {
    runPython(core);
    if (!frame && state.key) addFrame();
    const open = saved.read().open;
    if (!peer) return launcher.show(open ? "opening" : "closed");
    launcher.show(open ? "open" : "closed");
    if (open && core.focusWanted) {
      core.focusWanted = false;
      frame?.focus();
      peer.notify("frame/focus");
    }
  }

  /** @param {MessagePort} port */
  function onPort(port) {
    giveUpAfter(FRAME_WAIT_MS);
    answered = true;
    // Messages from a frame that `reset` has removed may still be on their way.
    const current = () => peer === greeted;
    /** @type {Peer} */
    const greeted = new Peer(port, {
      ...chatMethods(host),
      "page/hello": async ({ maxTools, ...limits }) => {
        const source = frame;
        tab.unlock();
        const othersIdle = await tab.othersIdle();
        if (frame !== source) return;
        clearInterval(patience);
        if (!core.options.maxTools) core.maxTools = maxTools;
        Object.assign(host.settings, limits);
        peer = greeted;
        update();
        const { identity, options } = core;
        const inline = launcher.box.className === "inline";
        const about = { url: location.href, language: document.documentElement.lang, inline };
        return { ...saved.read(), othersIdle, copied: tab.copied, identity, ...about, color: options.color };
      },
      "page/ready": () => {
        if (state.ready || !current()) return;
        state.ready = true;
        core.emit("ready");
      },
      "page/settled": async () => {
        await Promise.all([runPython(core), ...addOns]);
        const lockState = await tab.lockState;
        await staying();
        return lockState;
      },
      "page/lock": ({ id }) => current() && tab.lock(id),
      "page/unlock": ({ id }) => current() && tab.unlock(id),
      "page/context": ({ withPage }) => ({ page: withPage && describePage(), site: core.context }),
      "page/save": (changes) => {
        if (!current()) return;
        if (changes.token !== saved.read().token) host.forget();
        saved.write(changes);
      },
      "page/status": ({ status }) => current() && core.setStatus(status),
      "page/event": ({ event, payload }) => current() && core.emit(event, payload),
      "page/close": () => core.show(false),
      "page/warn": ({ text }) => console.error("Pagehand: %s", text),
    });
  }

  welcomeFrame(() => frame?.contentWindow, new URL(core.base).origin, onPort);
  // In the browser's page cache, the frame would keep its lock and fall behind the conversation.
  addEventListener("pagehide", ({ persisted }) => persisted && removeFrame());
  addEventListener("pageshow", ({ persisted }) => persisted && reset());
  core.parsed.then(runScriptsOnce);
  runPython(core).then(() => {
    if (!state.key) core.fail("Give the script tag a data-key, or call init() with the key.");
  });

  return { update, reset, forget: () => host.forget(), notify: (method, params) => peer?.notify(method, params) };
}

/**
 * What the loader in a saved react.js calls. Today's loader takes its place, and connects anew.
 * @param {{base: string}} old
 */
export function link({ base }) {
  import(`${base}pagehand.js`);
  return { update() {}, reset() {}, notify() {} };
}
