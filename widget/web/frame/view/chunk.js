/** @type {Record<string, number>} */
const failures = {};

/**
 * Fetches a bundle on first use. A browser remembers a failed import, so each new attempt needs a new URL.
 * @param {string} name
 * @param {string} base The address of a file beside it.
 */
export function chunk(name, base) {
  return import(new URL(name + (failures[name] ? `?${failures[name]}` : ""), base).href).catch(
    (error) => {
      failures[name] = (failures[name] ?? 0) + 1;
      throw error;
    },
  );
}
