/** Small helpers for building and updating the shop's pages. */

/**
 * Builds an element. Strings become text nodes, so nothing is ever parsed as HTML.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {...(Node | string)} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/**
 * Builds a button with a click handler.
 * @param {string} text
 * @param {Record<string, string>} attributes
 * @param {() => void} onClick
 */
export function button(text, attributes, onClick) {
  const element = h("button", { type: "button", ...attributes }, text);
  element.addEventListener("click", onClick);
  return element;
}

/**
 * Returns the element with this id, and throws if the page has none.
 * @param {string} id
 */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`Expected an element with the id "${id}" in this page.`);
  return element;
}

/**
 * Replaces a view's content and keeps the keyboard's place: on the control with the same id,
 * or on the view when that control is gone.
 * @param {HTMLElement} view
 * @param {Node[]} content
 */
export function redraw(view, content) {
  const focused = view.contains(document.activeElement) ? document.activeElement : null;
  view.replaceChildren(...content);
  if (!focused) return;
  view.tabIndex = -1;
  (document.getElementById(focused.id) ?? view).focus({ preventScroll: true });
}

/**
 * Fetches one of the shop's files, and throws unless the response is a success.
 * @param {string} path
 */
export async function fetchFile(path) {
  const response = await fetch(path);
  if (!response.ok) throw new Error(`Expected ${path}, but got HTTP ${response.status}.`);
  return response;
}
