/**
 * Keeps links to private articles working. Only signed-in users may read those articles, so each
 * link carries a signature, which soon expires.
 */

// A signature is renewed after this long, well within the server's LINK_SECONDS. Only its age is
// measured, so a wrong clock does no harm.
const FRESH_MS = 300000;

/**
 * Adds the source's signature to a link, and renews the signature when the link is used.
 * @param {HTMLElement} link
 * @param {import("../../protocol/types.js").Source} source
 * @param {import("../engine/server.js").Server} server
 */
export function signed(link, { id, signature }, server) {
  if (!signature || !(link instanceof HTMLAnchorElement)) return link;
  let since = 0;
  const isStale = () => Date.now() - since > FRESH_MS;
  /** @param {string | undefined} fresh */
  const use = (fresh) => {
    if (!fresh) return;
    link.search = `signature=${fresh}`;
    since = Date.now();
  };
  async function refresh() {
    if (!isStale()) return;
    /**
     * If this request fails, the link keeps its old signature, and the article's page says what to
     * do.
     * @type {import("../../protocol/types.js").Snapshot | undefined}
     */
    const snapshot = await server
      .json("conversation", undefined, AbortSignal.timeout(4000))
      .catch(() => {});
    use(
      snapshot?.messages.flatMap(({ sources = [] }) => sources).find((source) => source.id === id)
        ?.signature,
    );
  }

  use(signature);
  // Renew only when the visitor reaches for the link. A timer would keep an absent user's login
  // alive.
  link.onpointerenter = link.onfocus = refresh;
  link.onclick = async (event) => {
    if (!isStale()) return;
    event.preventDefault();
    await refresh();
    open(link.href, link.target, "noopener");
  };
  return link;
}
