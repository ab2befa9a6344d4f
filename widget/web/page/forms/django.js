/**
 * The widgets of the Django admin that a plain control does not describe: split dates, the two-box
 * chooser and autocomplete fields. `inlines.js` has its inline rows.
 */

import { announce } from "./controls.js";
import { textOf, tidy } from "./labels.js";

/**
 * @typedef {import("./controls.js").Field} Field
 * @typedef {import("./controls.js").Choice} Choice
 */

/** The controls that are only a part of a widget, such as the chooser's filters. */
export const WIDGET_PARTS = ".selector-available *, .selector-filter *, .select2-container *";

// If a search does not find a choice, this many pages of the whole list are looked through.
const MAX_PAGES = 10;

/**
 * Returns the field as the admin's widget makes it work, or unchanged if it is no such widget.
 * @param {Field} field
 * @returns {Field}
 */
export function asAdminField(field) {
  const [control] = field.controls;
  const row = control.closest(".aligned .flex-container, .aligned .fieldBox");
  // The admin ties no label to a field that is made of several controls.
  const rowLabel = textOf(row?.querySelector(":scope > label, :scope > legend"));
  if (control.matches(".vDateField, .vTimeField")) {
    // Django accepts the ISO format in every language.
    const type = control.matches(".vDateField") ? "date" : "time";
    const label = field.label || rowLabel;
    return { ...field, type, label: control.closest(".datetime") ? `${label} (${type})` : label };
  }
  if (control.matches(".selector-chosen select") && "SelectBox" in window) {
    return chooser({ ...field, label: rowLabel || field.label });
  }
  if (control.matches("select.admin-autocomplete")) return autocomplete(field);
  return rowLabel && field.controls.length > 1 ? { ...field, label: rowLabel } : field;
}

/**
 * The chooser of `filter_horizontal`. Its state is in `SelectBox.cache`, since each of its boxes
 * holds only the options that match its filter.
 * @type {(field: Field) => Field}
 */
function chooser(field) {
  const { SelectBox, SelectFilter } = /** @type {any} */ (window);
  const [select] = field.controls;
  // The id is read each time, because removing an inline row renumbers the rest.
  const id = () => select.id.replace(/_to$/, "");
  /** @type {(side: "from" | "to") => Choice[]} */
  const inBox = (side) =>
    (SelectBox.cache[`${id()}_${side}`] ?? []).map((/** @type {Choice} */ { value, text }) => ({
      value,
      text: tidy(text),
    }));
  // The choices are sorted, or their order would tell the model which of them are chosen.
  const choices = () =>
    [...inBox("from"), ...inBox("to")].sort((a, b) => a.text.localeCompare(b.text));
  return {
    ...field,
    box: select.closest(".selector-chosen") ?? undefined,
    choices,
    read: () => inBox("to"),
    /** @param {Choice[]} chosen */
    write(chosen) {
      const values = new Set(chosen.map(({ value }) => value));
      const [from, to] = [`${id()}_from`, `${id()}_to`];
      /** @type {Choice[]} */
      const all = [...SelectBox.cache[to], ...SelectBox.cache[from]];
      SelectBox.cache[from] = all.filter(({ value }) => !values.has(value));
      SelectBox.cache[to] = all.filter(({ value }) => values.has(value));
      SelectFilter.refresh_filtered_selects(id());
      SelectFilter.refresh_filtered_warning(id());
      announce(select);
    },
  };
}

/**
 * A field of `autocomplete_fields`. Its only options are those that have been chosen, so the others
 * are asked of the admin's own view, as Select2 asks for them.
 * @type {(field: Field) => Field}
 */
function autocomplete(field) {
  const select = /** @type {HTMLSelectElement} */ (field.controls[0]);
  return {
    ...field,
    choices: undefined,
    read: () => /** @type {Choice[]} */ (field.read()).filter(({ value }) => value),
    /** @param {Choice[]} chosen */
    write(chosen) {
      for (const { value, text } of chosen) {
        const isThere = [...select.options].some((option) => option.value === value);
        if (!isThere) select.add(new Option(text, value));
      }
      // A select with nothing selected is left out of the post, where an empty option is sent.
      field.write(chosen.length || select.multiple ? chosen : [{ value: "", text: "" }]);
    },
    async search(text, signal) {
      /** @param {Choice} choice */
      const isExact = (choice) => [choice.value, choice.text].includes(text);
      const found = (await fetchChoices(select, text, 1, signal)).choices;
      // A number is taken for a key, which the admin does not search unless it was told to.
      const isKey = /^\d+$/.test(text);
      if (found.some(isExact) || (found.length && !isKey)) return found;
      for (let page = 1; page <= MAX_PAGES; page++) {
        const { choices, hasMore } = await fetchChoices(select, "", page, signal);
        if (choices.some(isExact)) return choices.filter(isExact);
        if (!hasMore) break;
      }
      return found;
    },
  };
}

/**
 * @type {(select: HTMLSelectElement, term: string, page: number, signal: AbortSignal) =>
 *   Promise<{choices: Choice[], hasMore: boolean}>}
 */
async function fetchChoices(select, term, page, signal) {
  const { appLabel = "", modelName = "", fieldName = "" } = select.dataset;
  const url = new URL(select.getAttribute("data-ajax--url") ?? "", document.baseURI);
  const field = { app_label: appLabel, model_name: modelName, field_name: fieldName };
  for (const [name, value] of Object.entries({ ...field, term, page: `${page}` })) {
    url.searchParams.set(name, value);
  }
  const response = await fetch(url, { mode: "same-origin", signal });
  if (response.redirected) throw new Error("the visitor may have been signed out");
  if (!response.ok) throw new Error(`the site answered ${response.status}`);
  /** @type {{results: {id: string, text: string}[], pagination?: {more: boolean}}} */
  const { results, pagination } = await response.json();
  const choices = results.map(({ id, text }) => ({ value: `${id}`, text: tidy(text) }));
  return { choices, hasMore: !!pagination?.more };
}
