/** The inputs for a tool's file parameters, on the approval card and in the inspector. */

import { maxFileBytes } from "../../../../sdk/pagehand/_contract/rules.json";
import { element } from "../view/dom.js";
import { labelOf } from "./schema.js";

/** @typedef {import("../../protocol/types.js").Files} Files */

/**
 * The inputs are reused, so that a card that is drawn again keeps the chosen files.
 * @type {WeakMap<Files, Record<string, HTMLInputElement>>}
 */
const inputs = new WeakMap();

/**
 * Returns a labelled input for each file parameter. Each file is read as soon as it is chosen, so
 * that the handler gets exactly what the visitor approved.
 * @param {import("../../protocol/types.js").FileParameter[]} parameters
 * @param {Files} files Receives the chosen files.
 * @param {{file_too_large: string, file_unreadable: string}} strings
 * @param {(ready: boolean) => void} changed Told whether the call can go ahead, at once and after
 *   each change.
 */
export function fileInputs(parameters, files, strings, changed) {
  const fields = parameters.map(({ name, required }) => {
    const input =
      inputs.get(files)?.[name] ??
      Object.assign(document.createElement("input"), { type: "file", required, ariaLabel: name });
    inputs.set(files, { ...inputs.get(files), [name]: input });
    const problem = element("span", { role: "alert" });
    const reader = new FileReader();
    /** @param {string} why */
    function refuse(why) {
      input.value = "";
      problem.textContent = why;
    }
    reader.onerror = () => refuse(strings.file_unreadable);
    reader.onloadend = report;
    input.onchange = () => {
      const [file] = input.files ?? [];
      reader.abort();
      delete files[name];
      problem.textContent = "";
      reader.onload = () =>
        (files[name] = {
          name: file.name,
          type: file.type,
          data: `${reader.result}`.split("base64,")[1] ?? "",
        });
      if (file?.size > maxFileBytes)
        refuse(strings.file_too_large.replace("{size}", `${maxFileBytes / 1e6}`));
      else if (file) reader.readAsDataURL(file);
      report();
    };
    const ready = () => Object.hasOwn(files, name) || !(required || input.value);
    const label = Object.assign(document.createElement("label"), { className: "upload" });
    label.append(labelOf(name), input, problem);
    return { ready, label };
  });
  function report() {
    changed(fields.every(({ ready }) => ready()));
  }
  report();
  return fields.map(({ label }) => label);
}
