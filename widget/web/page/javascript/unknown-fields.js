/** Tells the site's developer of fields in a tool's definition that mean nothing to Pagehand. */

/**
 * Warns now, and whenever the tools change. Each field gets one warning, because React registers
 * its tools again on every render.
 * @param {import("../../loader/core.js").Core["registry"]} registry
 */
export function warnOfUnknownFields(registry) {
  /** @type {Set<string>} */
  const warned = new Set();
  function warn() {
    for (const { name, unknown } of registry.javascript()) {
      for (const key of Object.keys(unknown)) {
        if (!warned.has(key)) console.warn('Pagehand: tool "%s": unknown field %s.', name, key);
        warned.add(key);
      }
    }
  }
  registry.watchers.add(warn);
  warn();
}
