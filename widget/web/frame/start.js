/**
 * Starts the chat frame: connects to the page, and creates the panel and the conversations. The
 * caller supplies the way to reach the server.
 */

import { chunk } from "../protocol/chunk.js";
import { greetPage } from "../protocol/handshake.js";
import { newId } from "../protocol/id.js";
import { isAmong } from "../protocol/origins.js";
import { Chat } from "./engine/chat.js";
import { Page } from "./engine/page.js";
import { pause } from "./engine/server.js";
import { isActive } from "./engine/state.js";
import { element } from "./view/dom.js";
import { HistoryButton } from "./view/history-button.js";
import { Panel } from "./view/panel.js";
import { isAssent, localize, strings } from "./view/strings.js";

/**
 * @typedef {import("../protocol/types.js").Site} Site
 * @typedef {object} Backend
 * @property {import("./engine/server.js").Transport} transport
 * @property {(user: import("../protocol/types.js").FrameUser) => void} [onUser] Told who the
 *   visitor is, before the first request and at each change.
 */

// If the server is slow or down, the chat reports ready after this long, without its earlier
// messages.
const READY_WAIT_MS = 3000;

/**
 * Starts the chat if the embedding page is on one of the site's origins, and otherwise shows a
 * notice.
 * @type {(site: Site, backend: Backend) => void}
 */
export function startFrame(site, backend) {
  const pageOrigin = location.hash.slice(1);
  if (parent !== window && isAmong(pageOrigin, site.origins)) {
    return void greetPage(pageOrigin).then((port) => join(port, site, backend));
  }
  console.error(
    `Pagehand: ${pageOrigin || "this page"} is not among the origins of the site "${site.key}". ` +
      "Add it there.",
  );
  document.body.append(element("p", { className: "elsewhere" }, strings.elsewhere));
  document.body.classList.add("misplaced");
  document.body.hidden = false;
}

/** @type {(port: MessagePort, site: Site, backend: Backend) => Promise<void>} */
async function join(port, site, { transport, onUser }) {
  let isDrawDue = false;
  /** @type {(value?: unknown) => void} */
  let onLoaded;
  const loaded = new Promise((resolve) => (onLoaded = resolve));
  /** @type {import("../addons/sandbox/attach/main.js").Attachments | undefined} */
  let attached;
  /** @param {string} text */
  const send = (text) => chat.current.send({ id: newId(), text: attached?.sendWith(text) ?? text });

  /**
   * Delays a handler until the chat exists, because the page's messages can arrive before its
   * answer to `hello`.
   * @type {(handler: (params: any) => void) => (params: any) => void}
   */
  const whenStarted = (handler) => (params) => void started.then(() => handler(params));
  const page = new Page(port, changed, {
    "frame/send": whenStarted((draft) => chat.sendForPage(draft)),
    "frame/session": whenStarted(({ user, revealed }) => {
      onUser?.(user);
      panel.signedOut &&= !user.identity;
      chat.followUser(user, revealed);
    }),
    "frame/python": whenStarted(({ failed }) => {
      panel.pythonFailed = failed;
      changed();
    }),
    "frame/analysis": whenStarted(async ({ on }) => {
      const { attachments } = await chunk("sandbox/attach.js", location.href);
      (attached = attachments({ page, strings, send })).offer(on);
      changed();
    }),
    "frame/selection": whenStarted(async (shown) => {
      /** @type {typeof import("./view/selection.js")} */
      const { showSelection } = await chunk("selection.js", location.href);
      showSelection(shown, strings, (part) => page.tell("unselect", { part }));
    }),
    "frame/attachment": (part) => attached?.read(part),
    "frame/api": async ({ route, query }) => {
      await started;
      const path = `${route}?${new URLSearchParams({ ...query, site: site.key })}`;
      return { ...(await chat.current.server.json(path, undefined)), strings };
    },
    "frame/focus": whenStarted(() => panel.focusWhenShown()),
  });
  const { imageOrigins, forms, api, pageContext } = site;
  const about = { ...site.limits, imageOrigins, forms, api, pageContext, writesCode: !site.basic };
  const started = page
    .ask("hello", about)
    .then(async (/** @type {import("../protocol/types.js").Hello} */ hello) => ({
      hello,
      suggestions: await localize(site, hello.language),
    }));
  const { hello, suggestions } = await started;
  onUser?.(hello.user);
  page.tell("words", strings);

  const panel = new Panel(site, hello, suggestions, {
    send,
    stop: () => chat.current.stop(),
    retry: () => chat.current.retry(),
    retryPython: () => page.tell("retry"),
    reload: () => page.tell("reload"),
    close: () => page.tell("close"),
    restart: () => {
      history?.close();
      open();
    },
  });
  /** @param {string} text */
  const returned = (text) => panel.giveBack(text);
  hello.returned.forEach(returned);
  const chat = new Chat({ site, page, transport, changed, isAssent, returned }, hello);
  const history = site.history ? new HistoryButton({ site: site.key, chat, open }) : undefined;

  /**
   * Shows the conversation with this id from the history or, without an id, a new one.
   * @param {string} [id]
   */
  function open(id) {
    attached?.clear();
    chat.open(id);
  }

  function changed() {
    if (isDrawDue) return;
    isDrawDue = true;
    // Draw once for many changes, since tokens come in bursts. A timeout is used because a hidden
    // panel gets no animation frames.
    setTimeout(() => {
      isDrawDue = false;
      const { state } = chat.current;
      if (state.freshness !== "unseen" || !isActive(state)) onLoaded();
      history?.draw(state);
      attached?.follow(state.snapshot.messages);
      panel.draw(chat.current);
    });
  }

  addEventListener("online", () => chat.reconnect());
  document.addEventListener("visibilitychange", () => {
    if (!document.hidden && chat.hasHistory) chat.current.refresh();
  });
  // `pointerover` is not listed, because a page load fires it on whatever lies under a resting
  // mouse.
  for (const event of ["focusin", "pointerdown", "pointermove"]) {
    addEventListener(event, () => page.tell("intent"), { once: true });
  }
  await Promise.race([loaded, pause(READY_WAIT_MS)]);
  page.tell("ready");
  if (site.requireIdentity && !chat.visitor.identity) {
    await page.ask("identity");
    panel.signedOut = !chat.visitor.identity;
    changed();
  }
}
