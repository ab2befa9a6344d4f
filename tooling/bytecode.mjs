// Runs precompile.py in Pyodide on the zip FILE, in place: node bytecode.mjs FILE ARCHIVE GROUPS
import { readFileSync, writeFileSync } from "node:fs";
import { argv } from "node:process";
import { loadPyodide } from "pyodide";

const [file, archive, groups] = argv.slice(2);
// A fixed seed gives the same bytes, and so the same addresses, from every build.
// Columns would serve only the carets in a traceback, and are a quarter of the download.
const pyodide = await loadPyodide({ env: { PYTHONHASHSEED: "0", PYTHONNODEBUGRANGES: "1" } });
pyodide.FS.writeFile(archive, readFileSync(file));
pyodide.runPython(readFileSync(new URL("precompile.py", import.meta.url), "utf8"));
pyodide.globals.get("precompile")(archive, "/out.zip", groups);
writeFileSync(file, pyodide.FS.readFile("/out.zip"));
