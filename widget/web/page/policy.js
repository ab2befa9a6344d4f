/**
 * Tells the site's developer what their Content-Security-Policy lacks. docs/host-pages.md has the
 * whole policy.
 */

/**
 * Logs each source that the page's policy must allow for the chat, once.
 * @param {string} base The assistant's address.
 */
export function explainViolations(base) {
  const { origin } = new URL(base);
  const told = new Set();
  addEventListener(
    "securitypolicyviolation",
    ({ blockedURI: blocked, sourceFile, effectiveDirective }) => {
      // For a blocked frame, the browser reports only the origin.
      const ours =
        blocked.startsWith(base) || (blocked === origin && effectiveDirective === "frame-src");
      if (!ours && !sourceFile.startsWith(base)) return;
      const directive = effectiveDirective.replace(/-elem$/, "");
      const source = URL.canParse(blocked)
        ? new URL(blocked).origin
        : blocked === "wasm-eval" && "'wasm-unsafe-eval'";
      if (!source) return;
      const missing = `${directive} ${source === location.origin ? "'self'" : source}`;
      if (told.has(missing)) return;
      told.add(missing);
      console.error(`Pagehand: the page's Content-Security-Policy needs ${missing}.`);
    },
    true,
  );
}
