/** selection.js: shows above the message box what of the page will go with the next message. */

import { element, find } from "./dom.js";
import css from "./selection.css";

const list = element("ul", { id: "selection", ariaLive: "polite" });

/**
 * @param {{rows: number, text: string}} shown
 * @param {typeof import("./strings.js").strings} strings
 * @param {(part: "rows" | "text") => void} takeOff
 */
export function showSelection({ rows, text }, strings, takeOff) {
  if (!list.isConnected) {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(css);
    document.adoptedStyleSheets.push(sheet);
    find("#composer").before(list);
  }
  /** @type {(part: "rows" | "text", label: string) => HTMLElement} */
  function chip(part, label) {
    const ariaLabel = strings.attach_remove.replace("{name}", () => label);
    const onclick = () => {
      takeOff(part);
      find("textarea").focus();
    };
    return element("li", {}, element("bdi", {}, label), element("button", { ariaLabel, onclick }));
  }
  const count = rows.toLocaleString(document.documentElement.lang);
  const ofRows = (rows === 1 ? strings.selected_row : strings.selected_rows).replace(
    "{count}",
    count,
  );
  const ofText = strings.selected_text.replace("{text}", () => text);
  list.replaceChildren(
    ...(rows ? [chip("rows", ofRows)] : []),
    ...(text ? [chip("text", ofText)] : []),
  );
}
