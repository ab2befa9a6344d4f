/** What the model's code may use. docs/analysis.md states each of these. */

export const HEAP_BYTES = 512 * 2 ** 20;
/** Calls of the page's tools, in one run of code. */
export const CALLS = 100;
export const ARGUMENT_CHARS = 100_000;
export const RESULT_CHARS = 32_000_000;
/** What is kept of the output, and of an error. The site's `max_result_chars` then cuts the two together. */
export const TEXT_CHARS = 100_000;
/** In one run, refused calls included. Only code that ignores its errors gets this far. */
export const MESSAGES = 1000;
/** Attached files, in one conversation. */
export const FILES = 10;
export const FILES_BYTES = 100_000_000;
/** Seconds, besides the code's own: for its packages, its files, and the wait for its turn. */
export const SETUP = 60;
