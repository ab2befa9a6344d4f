/**
 * Does for the Django app what the chat's script tag has no attribute for. This is a file, and not
 * an inline script, so that a Content-Security-Policy needs no allowance for it.
 */

// The block keeps these names out of the page's globals.
{
  const { renew, admin, hidden } = /** @type {HTMLElement} */ (document.currentScript).dataset;
  // The chat is missing if the assistant cannot be reached.
  const chat = /** @type {Window["Pagehand"] | undefined} */ (window.Pagehand);
  if (hidden !== undefined) chat?.destroy();
  if (admin !== undefined) {
    chat?.init({ builtInTools: { navigate: true } });
    // The admin gives up its fixed widths only in a narrow window, and not beside a docked chat.
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(`#container { min-width: 0 }
      @media (width > 1024px) { .dashboard #content { width: auto; max-width: 600px } }`);
    document.adoptedStyleSheets.push(sheet);
  }
  if (renew) chat?.identify(async () => (await (await fetch(renew)).json()).identity);
}
