/**
 * Decides which calls need the visitor's approval. `Declaration.needs_approval` is the same rule in
 * Python.
 */

import { format } from "../../../sdk/pagehand/_contract/rules.json";

/** @typedef {import("./types.js").ToolOptions} ToolOptions */

/**
 * Whether a call waits for the visitor's Allow, whoever makes it.
 * @param {ToolOptions} options
 */
export const needsApproval = ({ confirm, readOnly }) => !!(confirm ?? !readOnly);

/**
 * Converts a Python tool's options to the current format. Format 1 wrote `confirm: false` for a
 * tool that had not set `confirm`, which must not be read as "never ask".
 * @param {ToolOptions} options
 * @param {number | undefined} writtenIn The format in which the options were written.
 * @returns {ToolOptions}
 */
export const upgraded = (options, writtenIn) =>
  options.confirm === false && writtenIn !== format ? { ...options, confirm: null } : options;

/**
 * Adds the format's number to options with `confirm: false`, so that a reader can tell this
 * deliberate choice from format 1's default.
 * @param {ToolOptions} options
 * @returns {ToolOptions}
 */
export const marked = (options) => (options.confirm === false ? { ...options, format } : options);
