/** "How it works": Pagehand's inspector, above the source of tools.py. */

import { fetchFile, h } from "./dom.js";
import { highlight } from "./highlight.js";

/** From this width on, panel.css puts the panel beside the shop. */
const WIDE = "(min-width: 1200px)";

/** Tells how to get more than the keyless model gives. `pagehand demo` prints the same commands. */
function realModel() {
  const commands = [
    "# Hosted. Set ANTHROPIC_API_KEY first.",
    "pagehand demo --model anthropic:claude-sonnet-4-6",
    "# Local, with Ollama.",
    "pagehand demo --model llama3.2:3b --base-url http://localhost:11434/v1",
    "# In a checkout: python build.py demo --model …",
  ];
  return h(
    "div",
    { class: "real-model" },
    h("p", {}, "With no key, the assistant only matches words. To try a language model, run:"),
    h("pre", {}, commands.join("\n")),
  );
}

const source = h("pre", { class: "source", tabindex: "0", role: "group", "aria-label": "Source" });

/**
 * Fills the panel, and loads the source of tools.py into it.
 * @param {HTMLElement} panel
 */
export async function drawPanel(panel) {
  const content = h(
    "div",
    { class: "panel-content" },
    h("p", {}, "The assistant calls the Python functions below. They run here, in your browser."),
    realModel(),
    // The script tag's data-debug names this element. The inspector fills it once the chat loads.
    h("div", { id: "inspector" }, h("p", {}, "Open the chat to see its tools and each call here.")),
    h("h2", {}, "tools.py"),
    source,
  );
  const details = h("details", {}, h("summary", {}, "How it works"), content);
  details.open = matchMedia(WIDE).matches;
  panel.append(details);
  try {
    source.append(...highlight(await (await fetchFile("tools.py")).text()));
  } catch (error) {
    source.append("The source could not be loaded. Reload the page to try again.");
    console.error(error);
  }
}

/**
 * Marks a tool's handler and scrolls the source to it, without moving the page.
 * @param {string} name
 */
export function pointAt(name) {
  for (const definition of source.querySelectorAll("span")) {
    const current = definition.matches(".definition") && definition.textContent === name;
    definition.classList.toggle("current", current);
    if (current) source.scrollTo({ top: definition.offsetTop - source.clientHeight / 3, left: 0 });
  }
}
