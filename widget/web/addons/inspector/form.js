/**
 * The inspector's form for calling one tool. It validates nothing itself, so that bad input reaches
 * the tool's real validation.
 */

import strings from "../../../pagehand_server/strings/en.json";
import { element } from "../../frame/view/dom.js";
import { createFields } from "../../frame/cards/fields.js";
import { fileInputs } from "../../frame/cards/file-input.js";
import { parseExact } from "../../protocol/json.js";

const WRITE = "This is a write. Calling it makes a real change, as whoever is signed in.";

/**
 * Builds the form from a tool's schema. Submitting the form runs `call`.
 * @param {import("../direct/calls.js").Declaration} tool
 * @param {(args: unknown, files: import("../../protocol/types.js").Files) => Promise<{state:
 *   string}>} call
 */
export function createForm({ parameters, options }, call) {
  const { fields, read: typed } = createFields(
    parameters,
    {},
    {
      note: ({ required, types }) =>
        [types.join(" or "), required && "required"].filter(Boolean).join(", "),
      lang: "en",
    },
  );
  const controls = element("div", {}, ...[...fields.values()].map(({ node }) => node));
  const json = document.createElement("textarea");
  Object.assign(json, { ariaLabel: "Arguments as JSON", rows: 4, spellcheck: false, hidden: true });
  const raw = document.createElement("input");
  raw.type = "checkbox";
  raw.onchange = () => {
    json.value = JSON.stringify(typed(), null, 2);
    json.hidden = !(controls.hidden = raw.checked);
  };
  const status = element("span", { role: "status" });
  const write = !options.readOnly;
  const submit = element("button", {}, write ? "Call and write" : "Call");
  const toggle = element("label", {}, raw, " Edit as JSON");
  const actions = element("div", { className: "actions" }, submit, toggle, status);
  const form = document.createElement("form");
  /** @type {import("../../protocol/types.js").Files} */
  const files = {};
  form.append(
    controls,
    json,
    ...fileInputs(options.files ?? [], files, strings, (ready) => (submit.disabled = !ready)),
    actions,
  );
  if (write) actions.before(element("p", { className: "caution" }, WRITE));

  // Ignore a double click and a held Enter key. A quick call is over before those repeat, so `busy`
  // alone would not stop a second call.
  submit.onclick = (event) => event.detail < 2;
  form.onkeydown = (event) => !(event.repeat && event.key === "Enter");
  let busy = false;
  form.onsubmit = async (event) => {
    event.preventDefault();
    // A second press of Enter must not be a second write.
    if (busy) return;
    let args;
    try {
      args = raw.checked ? parseExact(json.value.trim() || "{}") : typed();
    } catch (error) {
      status.textContent = `Not called. ${error}`;
      return;
    }
    busy = true;
    status.textContent = "Calling…";
    status.textContent = await call(args, { ...files }).then(
      ({ state }) => `Last call: ${state}`,
      String,
    );
    busy = false;
  };
  return form;
}
