// Bundles what only an export needs into the folder given as the argument.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { argv } from "node:process";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const { metafile } = await build({
  absWorkingDir: fileURLToPath(new URL(".", import.meta.url)),
  entryPoints: ["main.js", "worker.js", "download.css"],
  outdir: argv[2],
  bundle: true,
  format: "esm",
  logLevel: "warning",
  metafile: true,
  minify: true,
  target: "es2022",
});
// Record which sources went into each bundle. The list of licences is made from this.
await writeFile(join(argv[2], "outputs.json"), JSON.stringify(metafile.outputs));
