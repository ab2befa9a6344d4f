/** page.js: loaded on intent. Joins the page to its chat frame and starts Python. */

import { welcomeFrame } from "../protocol/handshake.js";
import { forScripts } from "../protocol/json.js";
import { Peer } from "../protocol/rpc.js";
import { Analysis } from "./analysis.js";
import { followNavigation } from "./arrival.js";
import { describePage } from "./describe.js";
import { DisplayStore } from "./displays/store.js";
import css from "./frame.css";
import { Frame } from "./frame.js";
import { chatMethods } from "./host/chat.js";
import { Host } from "./host/host.js";
import { staying } from "./host/leaving.js";
import { javascriptProvider } from "./javascript/provider.js";
import { Cue } from "./python/cue.js";
import { Declarations } from "./python/declarations.js";
import { keepUsable } from "./place.js";
import { explainViolations } from "./policy.js";
import { named, renew } from "./naming.js";
import { pythonProvider } from "./python/provider.js";
import { Python } from "./python/start.js";
import { runScriptsOnce } from "./python/swaps.js";
import { Tab } from "./tab.js";

/**
 * @typedef {object} Page What an add-on, which is bundled apart, gets to work with.
 * @property {import("../loader/core.js").Core} core
 * @property {Host} host
 * @property {Python} python
 * @property {string[]} [imageOrigins] Where a card's image may load from, once the frame has said.
 */

/**
 * @param {import("../loader/core.js").Core} core
 * @returns {import("../loader/core.js").Link}
 */
export function connect(core) {
  const { state, saved, launcher, user } = core;
  explainViolations(core.base);
  const python = new Python(core);
  /** @type {Host} */
  const host = new Host(core, {
    python: pythonProvider(core, (id, result) => host.presume(id, result), python.packages),
    javascript: javascriptProvider(core),
  });
  const declarations = new Declarations(core, python, host.providers.python);
  const cue = new Cue(core, python, declarations);
  /** @type {Page} */
  const page = { core, host, python };
  const addOns = core.addOns.map((name) =>
    import(`${core.base}${name}.js`)
      .then(({ start }) => void start(page))
      .catch((error) => console.error("Pagehand: %s.js could not load.", name, error)),
  );
  const analysis = new Analysis(page);
  const tab = new Tab();
  const place = keepUsable(core);
  const displays = new DisplayStore(core);
  const frame = new Frame(core, removeFrame);
  /** @type {Peer | undefined} Set once the frame has been given the saved state. */
  let peer;
  /** @type {Peer | undefined} Set once the frame has greeted. */
  let greeted;
  /** @type {{id: string, role: string, text: string}[]} */
  let messages = [];
  let hasHistory = false;

  function removeFrame() {
    tab.unlock();
    frame.remove();
    greeted?.close();
    peer = greeted = undefined;
    messages = [];
    analysis.join();
  }

  function reset() {
    removeFrame();
    update();
  }

  function update() {
    cue.update();
    if (!frame.element && state.key) frame.add();
    place();
    const open = saved.read().open;
    if (!peer) return launcher.show(open ? "opening" : "closed");
    launcher.show(open ? "open" : "closed");
    if ((open || launcher.box.className === "inline") && core.focusWanted) {
      core.focusWanted = false;
      frame.element?.focus();
      peer.notify("frame/focus");
    }
  }

  /** @param {MessagePort} port */
  function onPort(port) {
    frame.greeted();
    greeted?.close();
    greeted = new Peer(port, {
      ...chatMethods(host, declarations, (callId, json, kinds) => {
        displays.add(callId, kinds.length - 1, json);
        peer?.notify("frame/shown", { callId, kinds });
      }),
      "page/display": ({ callId, index, from }) => displays.read(callId, index, from),
      "page/enlarge": ({ enlarged }) => frame.enlarge(enlarged),
      "page/hello": async ({ maxTools, imageOrigins, writesCode, history, ...limits }) => {
        const source = greeted;
        tab.unlock();
        const othersIdle = await tab.othersIdle();
        user.sync();
        if (greeted !== source) return;
        frame.show();
        core.early = [];
        if (!core.options.maxTools) core.maxTools = maxTools;
        Object.assign(host.settings, limits);
        page.imageOrigins = imageOrigins;
        hasHistory = history;
        peer = greeted;
        analysis.join(writesCode ? peer : undefined);
        update();
        const inline = launcher.box.className === "inline";
        const about = { url: location.href, language: document.documentElement.lang, inline };
        const tabs = { othersIdle, copied: tab.copied };
        const pythonFailed = python.failures.length > 0;
        return {
          ...saved.read(),
          ...tabs,
          ...about,
          identity: user.identity,
          color: core.options.color,
          pythonFailed,
        };
      },
      "page/ready": () => {
        if (state.ready) return;
        state.ready = true;
        cue.update();
        displays.sweep();
        core.emit("ready");
      },
      "page/intent": () => cue.wake(),
      "page/settled": async ({ tool, analysed }, { onProgress }) => {
        analysis.analysed = analysed;
        await Promise.all([python.packages.watch(cue.ready(tool), onProgress), ...addOns]);
        await analysis.checked;
        await named(core.naming);
        if (tool) await host.prepare(tool, onProgress);
        const lockState = await tab.lockState;
        await staying();
        user.sync();
        return lockState;
      },
      "page/attached": ({ files }) => (analysis.files = files),
      "page/identity": async ({ refused }) => {
        // Python may have yet to say where tokens come from.
        if (!user.source) await python.settled();
        await renew(core, refused);
      },
      "page/messages": ({ since, add }) => {
        messages = messages
          .slice(0, messages.findLastIndex(({ id }) => id === since) + 1)
          .concat(add);
      },
      "page/lock": ({ id }) => tab.lock(id),
      "page/unlock": ({ id }) => tab.unlock(id),
      "page/context": ({ withPage }) => ({ page: withPage && describePage(), site: core.context }),
      "page/save": (changes) => {
        core.early = [];
        if (changes.token !== saved.read().token) {
          host.forget();
          // A signed-in user can come back to it.
          if (!(hasHistory && user.identity)) displays.forget();
        }
        saved.write(changes);
        cue.update();
      },
      "page/status": ({ status }) => core.setStatus(status),
      "page/event": ({ event, payload }) => core.emit(event, forScripts(payload), payload),
      "page/retry": () => python.retry(),
      "page/close": () => core.show(false),
      "page/warn": ({ text }) => console.error("Pagehand: %s", text),
    });
  }

  /** @param {boolean} [onlyNamed] The frame stays, with what is being typed, and drops only a conversation. */
  function forget(onlyNamed) {
    host.newEra();
    messages = [];
    displays.forget();
    if (onlyNamed) peer?.notify("frame/identify", { identity: user.identity, changed: true });
    else reset();
  }

  python.watchers.add((failure) => {
    peer?.notify("frame/python", { failed: python.failures.length > 0 });
    if (failure) core.emit("error", { code: "python", message: failure.message });
  });
  launcher.style(css);
  followNavigation(core, host);
  welcomeFrame(() => frame.element?.contentWindow, new URL(core.base).origin, onPort);
  // In the browser's page cache, the frame would keep its lock and fall behind the conversation.
  addEventListener("pagehide", ({ persisted }) => persisted && removeFrame());
  addEventListener("pageshow", ({ persisted }) => persisted && reset());
  core.parsed.then(runScriptsOnce);
  core.parsed.then(async () => {
    if (!state.key) await python.settled();
    if (!state.key) core.fail("Give the script tag a data-key, or call init() with the key.");
  });

  return {
    update,
    reset,
    forget,
    messages: () => structuredClone(messages),
    notify: (method, params) => peer?.notify(method, params),
  };
}
