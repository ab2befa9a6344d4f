/** Who is asked before a call. `Declaration.needs_approval` is the same rule in Python. */

import { format } from "../../../sdk/pagehand/_contract/rules.json";

/** @typedef {import("./types.js").ToolOptions} ToolOptions */

/**
 * Whether a call waits for the visitor's Allow, whoever makes it.
 * @param {ToolOptions} options
 */
export const needsApproval = ({ confirm, readOnly }) => !!(confirm ?? !readOnly);

/**
 * A Python tool's options in today's format. Format 1 wrote `false` for a tool with no `confirm`.
 * @param {ToolOptions} options
 * @param {number | undefined} writtenIn
 * @returns {ToolOptions}
 */
export const upgraded = (options, writtenIn) =>
  options.confirm === false && writtenIn !== format ? { ...options, confirm: null } : options;

/**
 * Marks a `confirm: false` as meant, for a reader that must tell it from format 1's.
 * @param {ToolOptions} options
 * @returns {ToolOptions}
 */
export const marked = (options) => (options.confirm === false ? { ...options, format } : options);
