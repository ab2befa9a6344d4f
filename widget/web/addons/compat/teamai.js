/** Implements TeamAI's `window.tai`, and the event that announces it. */

import { whenParsed } from "../../loader/parsed.js";
import { lastingEvent } from "./lasting-event.js";
import { checkHostedTool } from "./tools.js";

/**
 * Builds the object that the page gets as `window.tai`.
 * @param {Window["__pagehand"]} bridge
 * @param {Window["Pagehand"]} chat
 */
export function createTeamAI(bridge, chat) {
  const { unregisterTool, getRegisteredTools, sendMessage } = chat;
  /** @type {typeof chat.registerTool} */
  const registerTool = (definition) => bridge.registry.add(checkHostedTool(definition));
  const parsed = whenParsed();
  const instance = { registerTool, unregisterTool, getRegisteredTools, sendMessage };
  /**
   * The id that was passed to `getInstance`. It is the key if neither the tag nor an element has
   * one.
   * @type {string | undefined}
   */
  let requestedKey;

  // A framework may render the element at any time.
  const observer = new MutationObserver(findKey);
  function findKey() {
    const element = document.querySelector('[data-chatbot-id]:not([data-chatbot-id=""])');
    chat.getInstance(
      bridge.state.key || element?.getAttribute("data-chatbot-id")?.trim() || requestedKey,
    );
    if (bridge.state.key) observer.disconnect();
  }
  parsed.then(() => {
    observer.observe(document, {
      subtree: true,
      childList: true,
      attributeFilter: ["data-chatbot-id"],
    });
    findKey();
  });

  // Wait for `load`, because libraries such as jQuery put many handlers behind one listener, and
  // all must be added by then. But announce sooner if the chat is ready, so that a slow image does
  // not leave it without tools.
  const announce = lastingEvent("teamAIChatbotReady");
  const afterLoad = () => setTimeout(announce);
  if (document.readyState === "complete") afterLoad();
  else addEventListener("load", afterLoad);
  chat.on("ready", () => parsed.then(announce));

  return {
    /**
     * A page has only one chat, so every id returns it. The site's code can keep its old id.
     * @param {string} [id]
     */
    getInstance(id) {
      requestedKey ||= id;
      if (!bridge.state.key) parsed.then(findKey);
      return instance;
    },
  };
}
