/**
 * The entry point of page.js, which loads once the chat is needed. It gives the page its chat
 * frame, and replaces the frame when the user changes.
 */

import { welcomeFrame } from "../protocol/handshake.js";
import { followNavigation } from "./arrival.js";
import { Connection } from "./connection.js";
import { DisplayStore } from "./displays/store.js";
import { dock } from "./dock.js";
import { returnFocusOnClose } from "./focus.js";
import css from "./frame.css";
import { Frame } from "./frame.js";
import { Undelivered } from "./host/undelivered.js";
import { keepUsable } from "./place.js";
import { explainViolations } from "./policy.js";
import { runScriptsOnce } from "./python/swaps.js";
import { createTools } from "./tools.js";
import { watchIfUnnamed } from "./unnamed.js";

/** @typedef {import("./tools.js").Page} Page */

/**
 * Sets up the tools and the frame. Returns the functions through which the loader drives them.
 * @param {import("../loader/core.js").Core} core
 * @returns {import("../loader/core.js").Link}
 */
export function connect(core) {
  const { state, launcher } = core;
  explainViolations(core.base);
  const tools = createTools(core);
  const { python } = tools;
  const place = keepUsable(core);
  const frame = new Frame(core, removeFrame);
  /** @type {Connection | undefined} Set once the frame has greeted. */
  let connection;
  /** @type {import("./connection.js").Visit | undefined} */
  let visit;

  /** What the page holds for the current visitor. It survives a reload of the frame. */
  function currentVisit() {
    const { session } = core;
    if (visit?.session === session) return visit;
    const [undelivered, displays] = [new Undelivered(session), new DisplayStore(session)];
    return (visit = { session, undelivered, displays });
  }

  function removeFrame() {
    frame.remove();
    connection?.close();
    connection = undefined;
  }

  function reset() {
    removeFrame();
    if (visit?.session.signal.aborted) tools.host.forget();
    update();
  }

  function update() {
    tools.update();
    if (!frame.element && state.key) frame.add();
    place();
    const { open } = core.session.read();
    if (!connection?.isOpen) return launcher.show(open ? "opening" : "closed");
    launcher.show(open ? "open" : "closed");
    if ((open || launcher.box.className === "inline") && core.focusWanted) {
      core.focusWanted = false;
      frame.element?.focus();
      connection.notify("frame/focus");
    }
  }

  /** @param {MessagePort} port */
  function onPort(port) {
    const greeter = frame.element;
    const current = currentVisit();
    // `currentVisit` may have detected a change of user and replaced the frame. The new frame will
    // greet the page itself.
    if (frame.element !== greeter) return;
    frame.greeted();
    connection?.close();
    connection = new Connection(port, { core, tools, frame, visit: current, onOpen: update });
  }

  python.watchers.add((failure) => {
    connection?.notify("frame/python", { failed: python.failures.length > 0 });
    if (failure) core.emit("error", { code: "python", message: failure.message });
  });
  // The frame reports the chat's calls, but never hears of those that the model's code makes.
  tools.host.observers.add(({ caller, session, name }) => {
    if (caller === "sandbox") watchIfUnnamed(core, session, [name]);
  });
  launcher.style(css);
  if (core.room) dock(core, core.room);
  returnFocusOnClose(launcher.box);
  followNavigation(core, tools.host);
  welcomeFrame(() => frame.element?.contentWindow, new URL(core.base).origin, onPort);
  // Remove the frame when the page enters the back/forward cache. It would otherwise come back
  // showing an outdated conversation.
  addEventListener("pagehide", ({ persisted }) =>
    persisted ? removeFrame() : connection?.leave(),
  );
  addEventListener("pageshow", ({ persisted }) => persisted && reset());
  core.parsed.then(runScriptsOnce);
  core.parsed.then(async () => {
    if (!state.key) await python.whenReady();
    if (!state.key) core.fail("Give the script tag a data-key, or call init() with the key.");
  });

  return {
    update,
    reset,
    tellSession: () => connection?.tellSession(),
    messages: () => connection?.messages() ?? [],
    notify: (method, params) => connection?.notify(method, params),
  };
}
