/**
 * The entry point of react.js: the chat as a component, which uses the site's own React. Sites copy
 * this file into their sources, so it relies only on the public `window.Pagehand`.
 */

import { createElement, useEffect, useLayoutEffect, useState } from "react";
import { Mount } from "./mount.js";
import { findChat, loadChat } from "./tag.js";

/** @typedef {import("../../types/react.js").Props} Props */

/**
 * Adds the chat to the page. The component renders nothing itself: the launcher goes in the corner
 * of the window.
 * @type {typeof import("../../types/react.js").PagehandWidget}
 */
export const PagehandWidget = (props) => createElement(Widget, { ...props, isHosted: false });

/**
 * The same component under Kookee's name. As in that product, a tool without `confirm` runs without
 * asking.
 * @type {typeof import("../../types/react.js").KookeeChatWidget}
 */
export const KookeeChatWidget = (props) => createElement(Widget, { ...props, isHosted: true });

/** @param {Props & {isHosted: boolean}} props */
function Widget(props) {
  const [chat, setChat] = useState(findChat);
  useEffect(() => void (chat || loadChat().then(setChat, reportError)), [chat]);
  return chat ? createElement(Joined, { ...props, chat }) : null;
}

/** @param {Props & {chat: Window["Pagehand"], isHosted: boolean}} props */
function Joined({ chat, isHosted, clientOptions, tools, builtInTools, onNavigate }) {
  const [mount] = useState(() => new Mount(chat, isHosted));
  const apiKey = clientOptions?.apiKey;
  const switches = JSON.stringify(builtInTools);
  // These are layout effects, because a passive effect would leave a moment after a render in which
  // a call finds the old handler.
  useLayoutEffect(() => guarded(() => mount.setBuiltIns(builtInTools)), [switches]);
  useLayoutEffect(() => guarded(() => mount.setNavigation(onNavigate)), [onNavigate]);
  useLayoutEffect(() => guarded(() => mount.setTools(tools ?? [])));
  // These are passive effects, because React undoes layout effects while Suspense shows a fallback,
  // and that must not end the chat.
  useEffect(() => guarded(() => mount.join(apiKey)), [apiKey]);
  useEffect(() => () => mount.setTools([]), []);
  return null;
}

/**
 * Runs an effect and reports its error. An error thrown from an effect would unmount the site's
 * whole app.
 * @param {() => void | (() => void)} effect
 */
function guarded(effect) {
  try {
    return effect();
  } catch (error) {
    reportError(error);
  }
}
