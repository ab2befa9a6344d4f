/** Where the shop meets `window.Pagehand`. The shop works without it. */

import { byId } from "./dom.js";
import { pointAt } from "./panel.js";
import { isSignedIn } from "./state.js";

/**
 * @typedef {object} Assistant
 * @property {(event: "call", callback: (call: {name: string}) => void) => unknown} on
 * @property {() => void} reset
 * @property {(text: string) => string | Promise<string>} sendMessage
 */

/** @returns {Assistant | undefined} */
const assistant = () => Reflect.get(window, "Pagehand");

export function followCalls() {
  // The loader is deferred and comes after this module, so that it can never hold up the shop.
  document.addEventListener("DOMContentLoaded", () =>
    assistant()?.on("call", ({ name }) => pointAt(name)),
  );
}

/** The conversation may hold the customer's orders, so it ends with their sign-in. */
export function endChatAtSignOut() {
  let signedIn = isSignedIn();
  addEventListener("shop:account", () => {
    if (signedIn && !isSignedIn()) assistant()?.reset();
    signedIn = isSignedIn();
  });
}

/** A first message leaves before tools.py has run, and must not offer the order tools to a guest. */
export function declareTools() {
  const tag = document.querySelector("script[data-declarations]");
  const choose = () =>
    tag?.setAttribute("data-declarations", isSignedIn() ? "tools.json" : "tools-signed-out.json");
  addEventListener("shop:account", choose);
  choose();
}

/** @param {string} question */
async function ask(question) {
  const note = byId("suggestion-note");
  const chat = assistant();
  if (!chat) {
    note.textContent = "The assistant has not loaded. Reload the page to try again.";
    return;
  }
  const busy = (await chat.sendMessage(question)) === "busy";
  note.textContent = busy ? "The assistant is still answering. Try again in a moment." : "";
}

export function offerSuggestions() {
  for (const chip of byId("suggestions").querySelectorAll("button")) {
    chip.addEventListener("click", () => ask(chip.textContent ?? ""));
  }
  const drawHint = () => (byId("order-hint").textContent = isSignedIn() ? "" : "Sign in first");
  addEventListener("shop:account", drawHint);
  drawHint();
}
