/** Gets `window.Pagehand` from the page's script tag, and adds that tag if the page has none. */

const ADVICE =
  'Pagehand: react.js found no chat. Add <script src="https://YOUR-ASSISTANT/pagehand.js" defer>' +
  "</script> to the page, and check that it loads.";

/** @type {Promise<Window["Pagehand"]> | undefined} */
let loading;

/**
 * Returns the chat's API if it has loaded. There is none in server rendering, and `window.Pagehand`
 * may also be just an element with that id.
 */
export const findChat = () =>
  typeof window !== "undefined" && typeof window.Pagehand?.init === "function"
    ? window.Pagehand
    : undefined;

/** Resolves once any tag has defined the chat, however late a framework adds it. */
export function loadChat() {
  return (loading ??= new Promise((resolve) => {
    const look = () => {
      const chat = findChat();
      if (!chat) return;
      document.removeEventListener("load", look, true);
      resolve(chat);
    };
    // A script's load event does not bubble, but it can be captured.
    document.addEventListener("load", look, true);
    look();
    // The page's own tag may name the user, so wait for the parser to reach it before adding ours.
    if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", addTag);
    else addTag();
  }));
}

function addTag() {
  if (findChat()) return;
  // Find the assistant from this file's address, since it serves pagehand.js beside react.js. That
  // fails if the site has bundled this file. `new URL` is avoided, because a bundler would look for
  // its file among the sources.
  const folder = /^(https?:[^?#]*\/)react\.js([?#]|$)/.exec(import.meta.url)?.[1];
  // A site may have an unrelated compat.js. So if the assistant's address is known, only the
  // compat.js there counts.
  const isLoader = (/** @type {string} */ address) =>
    address.endsWith("/pagehand.js") ||
    (folder ? address === `${folder}compat.js` : address.endsWith("/compat.js"));
  if ([...document.scripts].some(({ src }) => isLoader(src.split(/[?#]/)[0]))) return;
  if (!folder) return console.error(ADVICE);

  const tag = document.createElement("script");
  tag.src = `${folder}pagehand.js`;
  // A Content Security Policy may allow scripts only by their nonce.
  tag.nonce = [...document.scripts].find(({ nonce }) => nonce)?.nonce ?? "";
  tag.onerror = () => {
    console.error(ADVICE);
    // The next component to mount tries again.
    tag.remove();
    loading = undefined;
  };
  document.head.append(tag);
}
