/**
 * Implements `window.KookeeChat`. Kookee's stricter limits apply only to the tools that are
 * registered through it.
 */

import { checkHostedTool } from "./tools.js";

const NAME_PATTERN = "[a-z][a-z0-9_]{1,40}";
const MAX_TOOLS = 10;
const SECONDS = 15;

/**
 * Builds the object that the page gets as `window.KookeeChat`.
 * @param {Window["__pagehand"]} bridge
 * @param {Window["Pagehand"]} chat
 */
export function createKookee(bridge, chat) {
  /** @type {import("../../loader/tools.js").Tool[]} */
  let current = [];

  /** @param {import("../../loader/tools.js").Definition[]} definitions */
  function check(definitions) {
    if (!Array.isArray(definitions)) throw new TypeError("tools must be a list.");
    const tools = definitions.map((given) => ({
      ...checkHostedTool(given, NAME_PATTERN),
      atMost: SECONDS,
    }));
    const count = new Set(tools.map((tool) => tool.name)).size;
    const limit = Number(bridge.state.tag.maxTools) || MAX_TOOLS;
    if (count > limit) {
      throw new RangeError(
        `KookeeChat.init takes at most ${limit} tools, but got ${count}; ` +
          "add the others with Pagehand.registerTool.",
      );
    }
    return tools;
  }

  return {
    /**
     * A single-page app calls this on every route, so `tools` replaces the list given before.
     * @param {import("../../types/pagehand.js").Options} [options]
     */
    init({ apiKey, tools, builtInTools, onNavigate } = {}) {
      if (!apiKey && !bridge.state.key) throw new TypeError("KookeeChat.init needs an apiKey.");
      const checked = tools && check(tools);
      chat.init({ apiKey, builtInTools, onNavigate });
      if (checked) {
        // A name that another tool has taken since stays that tool's.
        const held = current.filter((tool) => bridge.registry.tools.get(tool.name) === tool);
        for (const { name } of held) bridge.registry.release(name);
        for (const tool of (current = checked)) bridge.registry.add(tool);
      }
      return chat;
    },
  };
}
