/** Starts every page of the shop. None of this waits for the assistant or for Python. */

import { declareTools, endChatAtSignOut, followCalls, offerSuggestions } from "./assistant.js";
import { byId, fetchFile, h, redraw } from "./dom.js";
import { drawPanel } from "./panel.js";
import * as state from "./state.js";
import { views } from "./views.js";

const page = document.body.dataset.page ?? "";

/** @param {() => void} draw Runs now, and after every change. */
function keepDrawn(draw) {
  addEventListener("shop:change", draw);
  draw();
}

function drawHeader() {
  const count = Object.values(state.cart()).reduce((sum, quantity) => sum + quantity, 0);
  byId("cart-count").textContent = `${count}`;
  byId("account-button").textContent = state.isSignedIn() ? "Sign out" : "Sign in";
  byId("account-name").textContent = state.isSignedIn() ? "Demo customer" : "";
}

async function drawView() {
  const view = byId("view");
  try {
    const products = await (await fetchFile("products.json")).json();
    keepDrawn(() => redraw(view, views[page](products)));
  } catch (error) {
    view.append(
      h("p", { role: "alert" }, "The products could not be loaded. Reload to try again."),
    );
    console.error(error);
  }
}

Object.assign(window, { shop: state.forPython });
byId("account-button").addEventListener("click", state.toggleSignIn);
byId("restore").addEventListener("click", state.restore);
keepDrawn(drawHeader);
drawView();
drawPanel(byId("panel"));
declareTools();
followCalls();
endChatAtSignOut();
if (page === "catalog") offerSuggestions();
