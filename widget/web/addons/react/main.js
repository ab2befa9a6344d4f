/** react.js: the chat as a component, on the site's own React. */

import { useEffect, useLayoutEffect, useState } from "react";
import { Mount } from "./mount.js";

// A passive effect would leave a moment, after a render, in which a call finds the old handler.
// On a server neither runs, but React 18 warns of a layout effect there.
const useCommit = typeof document === "undefined" ? useEffect : useLayoutEffect;

/**
 * Renders nothing in place: the launcher goes in the corner of the window.
 * @param {{clientOptions?: {apiKey?: string}} & Omit<import("../../loader/api.js").Options, "apiKey">} props
 */
export function PagehandWidget({ clientOptions, tools, builtInTools, onNavigate }) {
  const [mount] = useState(() => new Mount());
  const apiKey = clientOptions?.apiKey;
  useCommit(() => guarded(() => mount.setBuiltIns(builtInTools)), [JSON.stringify(builtInTools)]);
  useCommit(() => guarded(() => mount.setNavigation(onNavigate)), [onNavigate]);
  useCommit(() => guarded(() => mount.setTools(tools ?? [])));
  // Layout effects are undone while Suspense shows a fallback, which should not end the chat.
  useEffect(() => guarded(() => mount.join(apiKey)), [apiKey]);
  useEffect(() => () => mount.setTools([]), []);
  return null;
}

export { PagehandWidget as KookeeChatWidget };

/**
 * An error that left an effect would unmount the site's whole app.
 * @param {() => void | (() => void)} effect
 */
function guarded(effect) {
  try {
    return effect();
  } catch (error) {
    reportError(error);
  }
}
