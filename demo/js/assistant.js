/** The shop's uses of `window.Pagehand`. The shop also works if the assistant fails to load. */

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

/** Highlights each tool in the source panel when the assistant calls it. */
export function followCalls() {
  // Wait for the loader. Its deferred script comes after this module, so that it can never hold up
  // the shop.
  document.addEventListener("DOMContentLoaded", () =>
    assistant()?.on("call", ({ name }) => pointAt(name)),
  );
}

/** Ends the conversation when the customer signs out, because it may hold their orders. */
export function endChatAtSignOut() {
  let signedIn = isSignedIn();
  addEventListener("shop:account", () => {
    if (signedIn && !isSignedIn()) assistant()?.reset();
    signedIn = isSignedIn();
  });
}

/**
 * Points `data-declarations` at the right list of tools. A first message is sent before tools.py
 * has run, and must not offer the order tools to a guest.
 */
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

/** Makes the catalog's suggested questions send themselves to the assistant. */
export function offerSuggestions() {
  for (const chip of byId("suggestions").querySelectorAll("button")) {
    chip.addEventListener("click", () => ask(chip.textContent ?? ""));
  }
  const drawHint = () => (byId("order-hint").textContent = isSignedIn() ? "" : "Sign in first");
  addEventListener("shop:account", drawHint);
  drawHint();
}
