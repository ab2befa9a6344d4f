// Bundles the web code: node build.mjs FOLDER RUNTIME_LAYOUT. `python -m tooling.assets` runs it.
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { argv, exit } from "node:process";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { minify } from "terser";

/**
 * Imports a CSS file as minified text, so that a bundle carries its styles and needs no second
 * request.
 * @type {import("esbuild").Plugin}
 */
const cssAsText = {
  name: "css-as-text",
  setup(bundler) {
    bundler.onLoad({ filter: /\.css$/ }, async ({ path }) => {
      const { outputFiles } = await build({ ...COMMON, entryPoints: [path], write: false });
      return { contents: outputFiles[0].text.trim(), loader: "text" };
    });
  },
};

/** @typedef {[output: string, source: string, options?: import("esbuild").BuildOptions]} Entry */

/** @type {(language: string) => Entry} */
const translation = (language) => [
  `strings/${language}.json`,
  `../pagehand_server/strings/${language}.json`,
  { loader: { ".json": "copy" } },
];

const RUNTIME_START = JSON.stringify(JSON.parse(argv[3]).start);

/** @type {Entry[]} */
const ENTRIES = [
  ["pagehand.js", "loader/main.js", { format: "iife", plugins: [cssAsText] }],
  ["compat.js", "addons/compat/main.js", { format: "iife", plugins: [cssAsText] }],
  [
    "react.js",
    "addons/react/main.js",
    // The directive lets a server component import it.
    { external: ["react"], banner: { js: '"use client";' } },
  ],
  ["page.js", "page/main.js", { plugins: [cssAsText] }],
  ["signs.js", "page/signs.js"],
  ["tidy.js", "page/tidy.js"],
  ["validate.js", "page/javascript/validate.js"],
  ["forms.js", "page/forms/main.js", { plugins: [cssAsText] }],
  ["operations.js", "page/operations/provider.js"],
  ["idle.js", "page/python/idle.js", { define: { RUNTIME_START } }],
  ["wheels.js", "page/python/wheels.js"],
  ["inspector.js", "addons/inspector/main.js", { plugins: [cssAsText] }],
  ["webmcp.js", "addons/webmcp/main.js", { plugins: [cssAsText] }],
  ["sandbox/main.js", "addons/sandbox/main.js", { define: { RUNTIME_LAYOUT: argv[3] } }],
  ["sandbox/document.js", "addons/sandbox/inside/document.js", { format: "iife" }],
  ["sandbox/gate.js", "addons/sandbox/inside/gate.js"],
  ["sandbox/runner.js", "addons/sandbox/inside/runner.js", { loader: { ".py": "text" } }],
  ["sandbox/attach.js", "addons/sandbox/attach/main.js"],
  ["sandbox/attach.css", "addons/sandbox/attach/attach.css"],
  ["frame.js", "frame/main.js"],
  ["displays.js", "frame/displays/main.js", { plugins: [cssAsText] }],
  ["chart.js", "frame/displays/plot.js"],
  ["feedback.js", "frame/view/feedback.js", { plugins: [cssAsText] }],
  ["history.js", "frame/view/history.js", { plugins: [cssAsText] }],
  ["cards.js", "frame/cards/main.js", { plugins: [cssAsText] }],
  ["edit.js", "frame/cards/edit.js", { plugins: [cssAsText] }],
  ["selection.js", "frame/view/selection.js", { plugins: [cssAsText] }],
  ["frame.css", "frame/view/frame.css"],
  ["frame.html", "frame/view/frame.html", { loader: { ".html": "copy" } }],
  ...["es", "fr", "de", "ja", "ar"].map(translation),
  ["runtime/interpreter.js", "page/python/interpreter.js", { define: { RUNTIME_LAYOUT: argv[3] } }],
];

/** @satisfies {import("esbuild").BuildOptions} */
const COMMON = {
  absWorkingDir: fileURLToPath(new URL(".", import.meta.url)),
  bundle: true,
  format: "esm",
  logLevel: "warning",
  minify: true,
  target: "es2022",
};

/**
 * The options for code that runs in the site's page, where old libraries may have broken some
 * built-ins.
 * @param {string} source
 */
const inPage = (source) =>
  /^(loader|page|addons)\//.test(source) ? { inject: ["./protocol/built-ins.js"] } : {};

const results = await Promise.allSettled(
  ENTRIES.map(([output, source, options]) =>
    build({
      ...COMMON,
      entryPoints: [`./${source}`],
      outfile: join(argv[2], output),
      metafile: true,
      ...inPage(source),
      ...options,
    }),
  ),
);
const failures = results.filter((result) => result.status === "rejected");
for (const { reason } of failures) {
  // esbuild has printed its own errors, with file and line.
  if (!reason.errors) console.error(reason);
}
if (failures.length > 0) exit(1);

// Record which sources went into each bundle. The list of licences is made from this.
const outputs = results.map(
  (result) => result.status === "fulfilled" && result.value.metafile?.outputs,
);
await writeFile(join(argv[2], "outputs.json"), JSON.stringify(Object.assign({}, ...outputs)));

// Every page fetches the loader, and a second minifier takes another 2% off it.
const loader = join(argv[2], "pagehand.js");
const { code = "" } = await minify(await readFile(loader, "utf8"), {
  ecma: 2020,
  compress: { passes: 3, hoist_funs: true, if_return: false },
  format: { ascii_only: true },
});
await writeFile(loader, code);
