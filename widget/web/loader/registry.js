/**
 * The page's one set of tool names, shared by Python and JavaScript. When two tools have the same
 * name, the one that was registered last wins.
 */

/** @typedef {import("./tools.js").Tool} Tool */

/** @param {() => number} limit Returns how many tools the page may have. */
export function createRegistry(limit) {
  /**
   * The tools, by name. A Python tool is only marked, because Python holds its handler.
   * @type {Map<string, Tool | "python">}
   */
  const tools = new Map();
  const registry = {
    tools,
    /** Grows whenever the page's tools may have changed. */
    version: 0,
    /** @type {Set<() => void>} */
    watchers: new Set(),

    /**
     * Notifies the watchers in a microtask, because Python claims a name before it stores the tool.
     */
    changed() {
      registry.version++;
      for (const watcher of registry.watchers) queueMicrotask(watcher);
    },
    /**
     * Gives a name to a tool, replacing any tool that had it.
     * @param {string} name
     * @param {Tool | "python"} tool
     * @returns {string} An error message if the page has too many tools, or else "".
     */
    claim(name, tool) {
      if (!tools.has(name) && tools.size >= limit()) {
        return `A page can have at most ${limit()} tools; unregister one first.`;
      }
      tools.set(name, tool);
      registry.changed();
      return "";
    },
    /**
     * Frees a name, and returns whether a tool had it.
     * @param {string} name
     */
    release(name) {
      registry.changed();
      return tools.delete(name);
    },
    /**
     * Registers a JavaScript tool. Throws a RangeError if the page has too many tools.
     * @param {Tool} tool
     */
    add(tool) {
      const refusal = registry.claim(tool.name, tool);
      if (refusal) throw new RangeError(`Tool "${tool.name}": ${refusal}`);
    },
    javascript: () => [...tools.values()].filter((tool) => tool !== "python"),
  };
  return registry;
}
