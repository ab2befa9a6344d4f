/**
 * Stand-ins for two built-ins that old libraries such as Prototype and MooTools spoil. The build puts
 * them in place of each use, in all that runs in the site's page. The page's own stay as they are.
 */

/**
 * Theirs knows neither iterables nor a second argument.
 * @param {any} items
 * @param {(item: any, index: number) => unknown} [change]
 */
function soundFrom(items, change) {
  const all = items[Symbol.iterator]
    ? [...items]
    : [...Array(items.length ?? 0)].map((_, index) => items[index]);
  return change ? all.map((item, index) => change(item, index)) : all;
}

/**
 * Their `toJSON` on arrays returns JSON, which would be encoded once more.
 * @param {unknown} data
 * @param {any} [replacer]
 * @param {number} [space]
 */
function soundStringify(data, replacer, space) {
  const { stringify } = JSON;
  /** @type {(this: any, key: string, value: unknown) => unknown} */
  function sound(key, value) {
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
  return stringify(data, "toJSON" in [] ? sound : replacer, space);
}

export { soundFrom as "Array.from", soundStringify as "JSON.stringify" };
