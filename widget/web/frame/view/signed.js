/** A link to an article that only signed-in users may read. Its signature soon expires. */

// Well within LINK_SECONDS of `identity.py`. Only an age is judged, so the clock may be wrong.
const FRESH_MS = 300000;

/**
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
    /** @type {import("../../protocol/types.js").Snapshot | undefined} If it fails, the article's page says what to do. */
    const snapshot = await server
      .json("conversation", undefined, AbortSignal.timeout(4000))
      .catch(() => {});
    use(
      snapshot?.messages.flatMap(({ sources = [] }) => sources).find((source) => source.id === id)
        ?.signature,
    );
  }

  use(signature);
  // Not by a timer, which would keep an absent user's login alive.
  link.onpointerenter = link.onfocus = refresh;
  link.onclick = async (event) => {
    if (!isStale()) return;
    event.preventDefault();
    await refresh();
    open(link.href, link.target, "noopener");
  };
  return link;
}
