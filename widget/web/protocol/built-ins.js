/**
 * Replacements for `Array.from` and `JSON.stringify`, which old libraries such as Prototype and
 * MooTools break. The build substitutes them in all of our code that runs in the site's page. The
 * page's own globals are not touched.
 */

/**
 * Replaces `Array.from`. The old libraries' version ignores iterables and the second argument.
 * @param {any} items
 * @param {(item: any, index: number) => unknown} [change]
 */
function safeFrom(items, change) {
  const all = items[Symbol.iterator]
    ? [...items]
    : [...Array(items.length ?? 0)].map((_, index) => items[index]);
  return change ? all.map((item, index) => change(item, index)) : all;
}

/**
 * Replaces `JSON.stringify`. The old libraries give arrays a `toJSON` that returns JSON text, which
 * would then be encoded twice.
 * @param {unknown} data
 * @param {any} [replacer]
 * @param {number} [space]
 */
function safeStringify(data, replacer, space) {
  const { stringify } = JSON;
  /** @type {(this: any, key: string, value: unknown) => unknown} */
  function ignoringToJson(key, value) {
    const given = this[key];
    value =
      given instanceof Date
        ? +given === +given
          ? given.toISOString()
          : null
        : Array.isArray(given)
          ? given
          : value;
    return replacer ? replacer.call(this, key, value) : value;
  }
  return stringify(data, "toJSON" in [] ? ignoringToJson : replacer, space);
}

export { safeFrom as "Array.from", safeStringify as "JSON.stringify" };
