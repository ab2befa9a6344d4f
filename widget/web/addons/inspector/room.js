/** Moves the page out from under the floating inspector, with a sheet that leaves its markup alone. */

/** @returns {(panel?: HTMLElement) => void} Takes the panel to make room for, if there is one. */
export function createRoom() {
  const sheet = new CSSStyleSheet();
  document.adoptedStyleSheets.push(sheet);
  const sizes = new ResizeObserver(([{ target }]) => {
    const { width, height, top, left } = target.getBoundingClientRect();
    // At full height it is a column beside the page. Else the page can scroll its end above it.
    const room = height && top < 1 ? `margin-${left < 1 ? "left" : "right"}: ${width}px` : `padding-bottom: ${height && innerHeight - top}px`;
    sheet.replaceSync(`@media screen { :root { ${room} !important } }`);
  });
  return (panel) => {
    sizes.disconnect();
    sheet.replaceSync("");
    if (panel) sizes.observe(panel);
  };
}
