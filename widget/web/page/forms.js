/** Loads forms.js if the site has switched forms on, and connects it to the host and the frame. */

import { chunk } from "../protocol/chunk.js";

// A page whose pictures are slow must not hold up a message for longer than this.
const LOAD_WAIT_MS = 3000;

/** Holds what the forms' provider needs of the frame, which is replaced from time to time. */
export class Forms {
  /** The CSS selector of the forms that are tools, or "" if forms are off. */
  selector = "";
  /** Whether the site uses the basic model. */
  isBasic = false;
  /**
   * The chat's texts in the page's language.
   * @type {Record<string, string>}
   */
  words = {};
  /** @type {import("./forms/main.js").FormsProvider | undefined} */
  provider;
  /** @type {Promise<void> | undefined} */
  #loading;
  /** @type {import("../protocol/rpc.js").Peer | undefined} */
  #frame;
  #page;

  /** @param {import("./tools.js").Page} page */
  constructor(page) {
    this.#page = page;
  }

  /**
   * Connects a new frame. The tag's `data-forms` takes the place of the site's `forms`. It gives a
   * page no new power, since a page can register any tool that it likes.
   * @param {import("../protocol/rpc.js").Peer} frame
   * @param {{forms?: string | null, isBasic: boolean}} site
   */
  join(frame, { forms, isBasic }) {
    this.#frame = frame;
    this.isBasic = isBasic;
    this.selector = checked((this.#page.core.options.forms ?? forms ?? "").trim());
    this.ready();
  }

  /** Resolves once the forms can be listed. If forms.js did not load, the next call tries again. */
  ready() {
    if (this.selector) this.#loading ??= this.#load();
    return this.#loading;
  }

  /**
   * Tells the frame what a call's line shows: the button, or what pressing it has done.
   * @param {string} callId
   * @param {"undo" | "undone" | "undone_partly"} state
   */
  tellUndo(callId, state) {
    this.#frame?.notify("frame/undo", { callId, state });
  }

  async #load() {
    const { core, host } = this.#page;
    try {
      const { FormsProvider } = await chunk("forms.js", core.base);
      await pageLoaded();
      host.providers.forms = this.provider = new FormsProvider(this.#page, this);
      core.registry.changed();
    } catch (error) {
      this.#loading = undefined;
      console.error("Pagehand: forms.js could not load.", error);
    }
  }
}

/** Some widgets, such as the Django admin's chooser, are built only once the page has loaded. */
function pageLoaded() {
  if (document.readyState === "complete") return;
  return new Promise((resolve) => {
    addEventListener("load", () => setTimeout(resolve));
    setTimeout(resolve, LOAD_WAIT_MS);
  });
}

/**
 * Returns the selector, or "" if the browser cannot read it.
 * @param {string} selector
 */
function checked(selector) {
  try {
    if (selector) document.querySelector(selector);
    return selector;
  } catch {
    console.error('Pagehand: forms must be a CSS selector, such as "main form"; got %o.', selector);
    return "";
  }
}
