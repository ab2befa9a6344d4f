/** Words the question of a card or a receipt that has no preview. */

import { fillTemplate } from "../../protocol/templates.js";
import { strings } from "./strings.js";

/**
 * Returns the tool's own question, or else a general one with the tool's label. The server has
 * filled in both for the arguments that it knows; an edit is filled in here.
 * @param {import("../../protocol/types.js").CallView} call
 * @param {Record<string, unknown>} [edited]
 */
export function questionOf({ label, approval }, edited) {
  const form = approval?.form;
  const general = label ? strings.confirm : strings.confirm_unnamed;
  /** @param {string | null | undefined} template */
  const refilled = (template) =>
    edited && template ? fillTemplate(template, form?.parameters, edited) : undefined;
  return (
    refilled(form?.template) ??
    approval?.question ??
    general.replace("{label}", () => refilled(form?.label) ?? label)
  );
}
