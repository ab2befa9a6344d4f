/** Writes the declaration of `run_python`, which tells the model what its code can do. */

import { CALLS, HEAP_BYTES, SETUP } from "./limits.js";

/** @typedef {import("../../protocol/types.js").Declaration} Declaration */

/** The name by which the model calls the sandbox. */
export const NAME = "run_python";
/** Tells the model that its variables have been lost. */
export const GONE =
  "Python has been restarted: the variables and imports of earlier calls are gone.";
// The list of tools gets this many characters, which keeps the whole description well within the
// server's `limits.schema_chars`.
const TOOL_CHARS = 12000;

const USE = `Run Python 3 in the visitor's browser, to calculate, or to analyse data that is too \
large to read: tools' results and attached files. You get only what the code prints, cut to a few \
thousand characters, so print totals and small samples, not the data. An exception comes back with \
its line. Variables last from call to call.
There is no network, no pip and no access to the page. The heap is ${HEAP_BYTES / 2 ** 20} MB. Use \
top-level await, not asyncio.run.
await tools.NAME(**arguments) gives a tool's whole result as JSON data, or raises ToolError; at \
most ${CALLS} calls each time.`;
const API = `
- every read of the site's API: each tool whose description starts with an HTTP method and shows \
no card, with the same arguments. A list comes one page at a time, so fetch every page before you \
count, and pass _fields to keep pages small.`;
const FILES = `The visitor's attached files are in /files, to read with open(path). Any that you \
have now are listed after their latest message; they must attach any other again.`;

/**
 * Describes what the code can show. A library is named only if the site has it.
 * @param {string[]} modules
 */
function showing(modules) {
  const frames = ["pandas", "polars"].filter((name) => modules.includes(name));
  const rows = ["a list of dicts", ...frames.map((name) => `a ${name} DataFrame`)].join(" or ");
  return [
    "show(display) shows the visitor one of these, which need no import:",
    `Table(rows, title=), where rows is ${rows}.`,
    'Chart(rows, x=, y=, kind="bar"|"line"|"scatter", series=, stacked=False, title=). x is a ' +
      "column's name. y is the name of a column of numbers, or a list of names for several " +
      "series. If x repeats, as in rows of month, item and total, series names the column that " +
      "tells the rows apart. Give dates as ISO text or date objects.",
    'File(name, data), a download such as File("totals.csv", text). data is the whole content, ' +
      "as str or bytes.",
    ...(modules.includes("matplotlib") ? ["A matplotlib figure."] : []),
  ].join("\n");
}

/**
 * Lists the callable tools with the shapes of their results, within `TOOL_CHARS`. The longest
 * shapes are dropped first, and then the last names.
 * @type {(tools: Declaration[], shapes: Record<string, string>) => string}
 */
function listed(tools, shapes) {
  const entries = tools.map(({ name }) => ({
    name: `\n- ${name}`,
    shape: Object.hasOwn(shapes, name) ? ` -> ${shapes[name]}` : "",
  }));
  let room = TOOL_CHARS;
  const named = entries.filter(({ name }) => (room -= name.length) >= 0);
  for (const entry of named.toSorted((a, b) => a.shape.length - b.shape.length)) {
    if ((room -= entry.shape.length) < 0) entry.shape = "";
  }
  return named.map(({ name, shape }) => name + shape).join("");
}

/**
 * Returns the declaration for the page as it is now.
 * @param {object} at
 * @param {Declaration[]} at.tools The tools that the code may call.
 * @param {Record<string, string>} at.shapes The shape of each tool's result, if its return hint
 *   gives one.
 * @param {number} at.seconds The code's deadline.
 * @param {string[]} at.modules The modules that the site's packages provide.
 * @param {boolean} [at.hasApi] Whether the code may also call the reads of the site's API.
 * @returns {Declaration}
 */
export function declaration({ tools, shapes, seconds, modules, hasApi }) {
  const lines = [
    USE,
    showing(modules),
    `The code has ${seconds} seconds.`,
    `Tools that the code can call:${listed(tools, shapes) + (hasApi ? API : "") || " none."}`,
    `Packages: only ${["the standard library", ...modules].join(", ")}.` +
      `${modules.length ? " One is there once your code has named it." : ""}`,
    FILES,
  ];
  return {
    name: NAME,
    description: lines.join("\n"),
    parameters: {
      type: "object",
      properties: { code: { type: "string", description: "The Python to run." } },
      required: ["code"],
    },
    options: { label: "Python", readOnly: true, builtIn: true, timeout: seconds + SETUP },
    language: "sandbox",
  };
}
