/** frame.js: joins the page, the panel and the conversation. */

import { greetPage } from "../protocol/handshake.js";
import { userOf } from "../protocol/identity.js";
import { newId } from "../protocol/id.js";
import { isAmong } from "../protocol/origins.js";
import { Conversation } from "./engine/conversation.js";
import { chunk } from "../protocol/chunk.js";
import { element, find } from "./view/dom.js";
import { HistoryButton } from "./view/history-button.js";
import { Page } from "./engine/page.js";
import { pause } from "./engine/server.js";
import { Panel } from "./view/panel.js";
import { isAssent, localize, strings } from "./view/strings.js";

/** @type {import("../protocol/types.js").Site} */
const site = JSON.parse(find("#site").textContent ?? "");
const pageOrigin = location.hash.slice(1);
const NOTHING = { token: "", user: "", busy: false, drafts: [] };
// With the server slow or away, the page is ready without its earlier messages.
const READY_WAIT_MS = 3000;

if (parent !== window && isAmong(pageOrigin, site.origins)) greetPage(pageOrigin).then(start);
else {
  console.error(
    `Pagehand: ${pageOrigin || "this page"} is not among the origins of the site "${site.key}". Add it there.`,
  );
  document.body.append(element("p", { className: "elsewhere" }, strings.elsewhere));
  document.body.classList.add("misplaced");
  document.body.hidden = false;
}

/** @param {MessagePort} port */
async function start(port) {
  /** @type {Conversation} */
  let conversation;
  let drawing = false;
  /** @type {(value?: unknown) => void} */
  let onLoaded;
  const loaded = new Promise((resolve) => (onLoaded = resolve));
  /** @type {string | undefined} */
  let told;
  /** @type {import("../addons/sandbox/attach/main.js").Attachments | undefined} */
  let attached;
  /** @param {string} text */
  const send = (text) => conversation.send({ id: newId(), text: attached?.sendWith(text) ?? text });

  /**
   * The page's requests can overtake the answer to `hello`.
   * @type {(handler: (params: any) => void) => (params: any) => void}
   */
  const whenStarted = (handler) => (params) => void started.then(() => handler(params));
  const page = new Page(port, {
    "frame/send": whenStarted((draft) => {
      told = undefined;
      conversation.send(draft);
    }),
    "frame/identify": whenStarted(({ identity, changed }) => identify(identity, changed)),
    "frame/python": whenStarted(({ failed }) => {
      panel.pythonFailed = failed;
      changed();
    }),
    "frame/analysis": whenStarted(async ({ on }) => {
      const { attachments } = await chunk("sandbox/attach.js", location.href);
      (attached = attachments({ page, strings, send })).offer(on);
    }),
    "frame/attachment": (part) => attached?.read(part),
    "frame/focus": whenStarted(() => panel.focusWhenShown()),
  });
  const about = {
    ...site.limits,
    imageOrigins: site.imageOrigins,
    writesCode: !site.basic,
    history: site.history,
  };
  const started = page
    .ask("hello", about)
    .then(async (/** @type {import("../protocol/types.js").Hello} */ saved) => ({
      saved,
      suggestions: await localize(site, saved.language),
    }));
  const { saved, suggestions } = await started;
  let { identity } = saved;
  /** @type {import("../protocol/types.js").Saved | undefined} A user's, until the page names them. */
  let waiting;

  const panel = new Panel(site, saved, suggestions, {
    send,
    stop: () => conversation.stop(),
    retry: () => conversation.retry(),
    retryPython: () => page.tell("retry"),
    close: () => page.tell("close"),
    restart: () => {
      history?.close();
      restart();
    },
  });

  const history = site.history
    ? new HistoryButton({ site: site.key, current: () => conversation, open: restart })
    : undefined;
  document.addEventListener("visibilitychange", () => document.hidden || conversation.refresh());

  /** @param {string} [id] One from the history, to go on with. Its token opens nothing without the identity. */
  function restart(id) {
    conversation.end();
    waiting = undefined;
    const token = id && `${id}.${newId()}`;
    page.tell("save", token ? { ...NOTHING, token, user: userOf(identity) } : NOTHING);
    begin({ token });
  }

  /**
   * Once a page has named a user, any other gets a new frame.
   * @param {string | undefined} token
   * @param {boolean} [changed] Whether the browser's last user was another.
   */
  function identify(token, changed) {
    const hidden = conversation.blank && token ? waiting : undefined;
    identity = token;
    panel.signedOut &&= !token;
    if (token) waiting = undefined;
    if (hidden?.user === userOf(token) && !changed) {
      conversation.end();
      begin(hidden);
    } else if (changed && conversation.begun) {
      panel.clear();
      restart();
    } else if (hidden) restart();
    else conversation.identify(token);
  }

  function changed() {
    const { status } = conversation;
    if (status !== told) page.tell("status", { status: (told = status) });
    if (!conversation.loading) onLoaded();
    if (drawing) return;
    drawing = true;
    // Many tokens can come at once. Animation frames would never come to a hidden panel.
    setTimeout(() => {
      drawing = false;
      history?.draw(conversation);
      panel.draw(conversation);
    });
  }

  /** @param {import("../protocol/types.js").Saved} from */
  function begin(from) {
    attached?.clear();
    conversation = new Conversation(site, page, from, identity, {
      changed,
      isAssent,
      returned: (text) => panel.giveBack(text),
    });
    conversation.drive();
  }

  if (!saved.user || saved.user === userOf(identity)) begin(saved);
  else {
    // Another user's conversation stays hidden. Only what this page has sent since goes on.
    const drafts = saved.drafts?.filter((draft) => !("user" in draft));
    if (identity) page.tell("save", NOTHING);
    else waiting = saved;
    begin({ drafts });
  }
  // Not `pointerover`, which a page load sends to whatever is under a resting mouse.
  for (const event of ["focusin", "pointerdown", "pointermove"])
    addEventListener(event, () => page.tell("intent"), { once: true });
  await Promise.race([loaded, pause(READY_WAIT_MS)]);
  page.tell("ready");
  if (site.requireIdentity && !identity) {
    await page.ask("identity");
    panel.signedOut = !identity;
    changed();
  }
}
