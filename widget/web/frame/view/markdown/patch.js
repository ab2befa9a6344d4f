/**
 * Changes as little of the DOM as it can: a selection, a click or the focus ends with the node that
 * it is in.
 */

/**
 * @typedef {object} Shape An element to be.
 * @property {string} tag
 * @property {Record<string, string | number | null | undefined>} [attributes]
 * @property {() => Part[]} [children]
 * @property {string} [source] While this stays the same, so does the element.
 * @typedef {Shape | string} Part
 */

/** @type {WeakMap<Node, string | undefined>} */
const sources = new WeakMap();

/**
 * @param {Node} parent
 * @param {Part[]} parts What its children are to be, after the first `skip`.
 * @param {boolean} thorough Whether to look even at children whose source is the same.
 */
export function patch(parent, parts, thorough, skip = 0) {
  /** @type {ChildNode | null} */
  let next = parent.childNodes[skip] ?? null;
  for (const part of joined(parts)) {
    const text = typeof part === "string";
    /** @type {ChildNode | null} */
    let node = next;
    if (node?.nodeName.toLowerCase() === (text ? "#text" : part.tag)) next = node.nextSibling;
    else node = parent.insertBefore(text ? new Text() : document.createElement(part.tag), next);
    if (text) write(/** @type {Text} */ (node), part);
    else shape(/** @type {Element} */ (node), part, thorough);
  }
  while (next) {
    const extra = next;
    next = next.nextSibling;
    extra.remove();
  }
}

/** @param {Part[]} parts Where the parser cuts a run of text changes as the text grows. */
function joined(parts) {
  /** @type {Part[]} */
  const whole = [];
  for (const part of parts) {
    if (typeof part === "string" && typeof whole.at(-1) === "string")
      whole[whole.length - 1] += part;
    else if (part) whole.push(part);
  }
  return whole;
}

/** @type {(node: Text, text: string) => void} */
function write(node, text) {
  const { data } = node;
  if (data === text) return;
  let same = text.startsWith(data) ? data.length : 0;
  while (same < data.length && data[same] === text[same]) same++;
  node.replaceData(same, data.length, text.slice(same));
}

/** @type {(node: Element, shape: Shape, thorough: boolean) => void} */
function shape(node, { attributes = {}, children, source }, thorough) {
  if (!thorough && source && sources.get(node) === source) return;
  for (const name of new Set([...node.getAttributeNames(), ...Object.keys(attributes)])) {
    const value = attributes[name]?.toString();
    if (value === undefined) node.removeAttribute(name);
    else if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  }
  patch(node, children?.() ?? [], thorough);
  sources.set(node, source);
}
