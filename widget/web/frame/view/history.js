/**
 * The entry point of history.js: the list of a signed-in user's conversations. It is fetched when
 * History is first pressed.
 */

import { element, find } from "./dom.js";
import css from "./history.css";

/**
 * @typedef {{id: string, title: string, updatedAt: number}} Listed
 * @typedef {object} Frame What the list needs from the frame, which is a separate bundle.
 * @property {string} site The site's key.
 * @property {Record<string, string>} strings
 * @property {import("../engine/chat.js").Chat} chat
 * @property {(id: string) => void} open Shows that conversation.
 * @property {() => void} close Goes back to the chat.
 */

const BIN =
  '<svg viewBox="0 0 24 24" aria-hidden="true">' +
  '<path d="M4 7h16M10 4h4M6.5 7l.8 11.2a2 2 0 0 0 2 1.8h5.4a2 2 0 0 0 2-1.8' +
  'L17.5 7M10 11v5M14 11v5"/></svg>';

const sheet = new CSSStyleSheet();
sheet.replaceSync(css);
document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];

/**
 * Shows the list in place of the chat until `signal` is aborted, and keeps nothing of it
 * afterwards.
 * @param {Frame} frame
 * @param {AbortSignal} signal
 */
export function showHistory(frame, signal) {
  const { strings, chat } = frame;
  const heading = element("h2", { tabIndex: -1 }, strings.history);
  const list = element("ul", {});
  const status = element("p", { role: "status" });
  const more = element("button", { hidden: true });
  const section = element(
    "section",
    { id: "conversations", ariaLabel: strings.history },
    heading,
    list,
    status,
    more,
  );

  /** @param {any} error */
  const explain = (error) => strings[`error_${error.code}`] ?? strings.error;
  const sayIfEmpty = () =>
    (status.textContent = list.childElementCount || !more.hidden ? "" : strings.history_empty);

  /**
   * Appends one page of the list, starting from the server's cursor `before`.
   * @param {string} before
   */
  async function load(before) {
    more.onclick = null;
    status.textContent = strings.history_loading;
    try {
      const query = new URLSearchParams({ site: frame.site, before });
      const { conversations, next } = await chat.current.server.json(
        `history?${query}`,
        undefined,
        signal,
      );
      const rows = /** @type {Listed[]} */ (conversations).map(row);
      list.append(...rows);
      if (document.activeElement === more) (rows[0]?.querySelector("button") ?? heading).focus();
      Object.assign(more, {
        hidden: !next,
        textContent: strings.history_more,
        onclick: () => load(next),
      });
      sayIfEmpty();
    } catch (error) {
      Object.assign(more, {
        hidden: false,
        textContent: strings.retry,
        onclick: () => load(before),
      });
      status.textContent = explain(error);
    }
  }

  /** @param {Listed} listed */
  function row({ id, title, updatedAt }) {
    const isCurrent = () => id === chat.current.state.snapshot.id;
    const name = element("span", { id: `title-${id}`, dir: "auto" }, title);
    const open = element(
      "button",
      { className: "open", ariaCurrent: isCurrent() ? "true" : null },
      name,
      when(updatedAt),
    );
    const bin = element("button", {
      className: "icon",
      ariaLabel: strings.delete,
      title: strings.delete,
      innerHTML: BIN,
    });
    const cancel = element("button", {}, strings.cancel);
    const confirm = element("button", { className: "danger" }, strings.delete);
    const question = element(
      "div",
      { className: "sure", hidden: true },
      element("p", {}, strings.history_sure),
      cancel,
      confirm,
    );
    const problem = element("p", { className: "undeleted", role: "alert" });
    const item = element("li", {}, open, bin, question, problem);
    for (const button of [bin, confirm]) button.setAttribute("aria-describedby", name.id);

    /** @param {boolean} asking */
    function ask(asking) {
      [bin.hidden, question.hidden] = [asking, !asking];
      problem.textContent = "";
      (asking ? cancel : bin).focus();
    }
    open.onclick = () => {
      if (!isCurrent()) frame.open(id);
      frame.close();
    };
    bin.onclick = () => ask(true);
    cancel.onclick = () => ask(false);
    confirm.onclick = async () => {
      try {
        await chat.delete(id);
      } catch (error) {
        problem.textContent = explain(error);
        return problem.scrollIntoView({ block: "nearest" });
      }
      if (item.contains(document.activeElement))
        (item.nextElementSibling?.querySelector("button") ?? heading).focus();
      item.remove();
      sayIfEmpty();
    };
    return item;
  }

  // A click changes what lies under the pointer, so ignore the second click of a double click.
  section.addEventListener("click", (event) => event.detail > 1 && event.stopPropagation(), true);
  find("main").append(section);
  find("main").classList.add("listing");
  heading.focus();
  signal.addEventListener("abort", () => {
    section.remove();
    find("main").classList.remove("listing");
  });
  load("");
}

/** @param {number} seconds */
function when(seconds) {
  const date = new Date(seconds * 1000);
  /** @type {Intl.DateTimeFormatOptions} */
  const style = { dateStyle: "medium", timeStyle: "short" };
  let text;
  try {
    text = date.toLocaleString(document.documentElement.lang, style);
  } catch {
    // A site may name its own translation with a tag that is not a valid locale.
    text = date.toLocaleString(undefined, style);
  }
  return element("time", { dateTime: date.toISOString() }, text);
}
