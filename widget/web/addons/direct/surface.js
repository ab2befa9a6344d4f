/**
 * An element of Pagehand's own in the site's page. Its styles need no allowance in the site's CSP,
 * and its text is no part of what the assistant reads of the page.
 * @param {string} tag
 * @param {string} css
 */
export function createSurface(tag, css) {
  const host = document.createElement(tag);
  host.dataset.pagehandIgnore = "";
  const root = host.attachShadow({ mode: "open" });
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  root.adoptedStyleSheets = [sheet];
  return { host, root };
}
