/** The page's one set of tool names, shared by Python and JavaScript. The latest claim wins. */

/** @typedef {import("./tools.js").Tool} Tool */

/** @param {() => number} limit */
export function createRegistry(limit) {
  /** @type {Map<string, Tool | "python">} Python holds its own handlers. */
  const tools = new Map();
  const registry = {
    tools,
    /** Grows whenever the page's tools may have changed. */
    version: 0,
    /** @type {Set<() => void>} */
    watchers: new Set(),

    /** Watchers hear later, since Python claims a name before it stores the tool. */
    changed() {
      registry.version++;
      for (const watcher of registry.watchers) queueMicrotask(watcher);
    },
    /**
     * @param {string} name
     * @param {Tool | "python"} tool
     * @returns {string} Why there is no room, or "".
     */
    claim(name, tool) {
      if (!tools.has(name) && tools.size >= limit()) {
        return `A page can have at most ${limit()} tools; unregister one first.`;
      }
      tools.set(name, tool);
      registry.changed();
      return "";
    },
    /** @param {string} name */
    release(name) {
      registry.changed();
      return tools.delete(name);
    },
    /** @param {Tool} tool */
    add(tool) {
      const refusal = registry.claim(tool.name, tool);
      if (refusal) throw new RangeError(`Tool "${tool.name}": ${refusal}`);
    },
    javascript: () => [...tools.values()].filter((tool) => tool !== "python"),
  };
  return registry;
}
