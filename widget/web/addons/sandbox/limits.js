/** The limits on the model's code. docs/analysis.md states each of them. */

/** The size of Python's heap. */
export const HEAP_BYTES = 512 * 2 ** 20;
/** The most calls of the page's tools in one run of code. */
export const CALLS = 100;
/** The longest arguments of one call, as JSON. */
export const ARGUMENT_CHARS = 100_000;
/** The longest result that a tool can give the code, as JSON. */
export const RESULT_CHARS = 32_000_000;
/**
 * How much of the output, and of an error, is kept. The site's `max_result_chars` then limits the
 * two together.
 */
export const TEXT_CHARS = 100_000;
/**
 * The most messages from the runner in one run, including refused calls. Only code that ignores its
 * errors gets this far.
 */
export const MESSAGES = 1000;
/** The most attached files in one conversation. */
export const FILES = 10;
/** The largest total size of the attached files. */
export const FILES_BYTES = 100_000_000;
/**
 * The seconds that a run gets before its code starts: to wait for its turn, and to load packages
 * and files.
 */
export const SETUP = 60;
