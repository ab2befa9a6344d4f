/** `window.tai`, and the event that announces it. */

import { whenParsed } from "../../loader/parsed.js";
import { lastingEvent } from "./lasting-event.js";
import { checkHostedTool } from "./tools.js";

/**
 * @param {Window["__pagehand"]} core
 * @param {Window["Pagehand"]} chat
 */
export function createTeamAI(core, chat) {
  const { unregisterTool, getRegisteredTools, sendMessage } = chat;
  /** @type {typeof chat.registerTool} */
  const registerTool = (definition) => core.addTool(checkHostedTool(definition));
  const parsed = whenParsed();
  const instance = { registerTool, unregisterTool, getRegisteredTools, sendMessage };
  /** @type {string | undefined} The key, if neither the tag nor an element has one. */
  let asked;

  // A framework may render the element at any time.
  const observer = new MutationObserver(findKey);
  function findKey() {
    const element = document.querySelector('[data-chatbot-id]:not([data-chatbot-id=""])');
    chat.getInstance(core.state.key || element?.getAttribute("data-chatbot-id")?.trim() || asked);
    if (core.state.key) observer.disconnect();
  }
  parsed.then(() => {
    observer.observe(document, {
      subtree: true,
      childList: true,
      attributeFilter: ["data-chatbot-id"],
    });
    findKey();
  });

  // Waiting for `load` serves libraries such as jQuery, which put many handlers behind one
  // listener. But a slow image must not leave a visitor who is already chatting without tools.
  const announce = lastingEvent("teamAIChatbotReady");
  const afterLoad = () => setTimeout(announce);
  if (document.readyState === "complete") afterLoad();
  else addEventListener("load", afterLoad);
  chat.on("ready", () => parsed.then(announce));

  return {
    /**
     * A page has one chat, so every id leads to it, and the site's code can keep the id that it had.
     * @param {string} [id]
     */
    getInstance(id) {
      asked ||= id;
      if (!core.state.key) parsed.then(findKey);
      return instance;
    },
  };
}
