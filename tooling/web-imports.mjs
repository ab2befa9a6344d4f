// Lets Node import the web code as the bundler does: node --import ./tooling/web-imports.mjs FILE.
import { readFile } from "node:fs/promises";
import { register } from "node:module";
import { extname } from "node:path";
import { isMainThread } from "node:worker_threads";

/** @type {Record<string, import("esbuild").Loader | undefined>} */
const LOADERS = { ".json": "json", ".css": "text", ".py": "text" };

// Node imports this file a second time, in the thread where it runs `load`.
if (isMainThread) register(import.meta.url);

/**
 * A JSON file exports its keys, and the other files export their text.
 * @type {import("node:module").LoadHook}
 */
export async function load(url, context, nextLoad) {
  const loader = LOADERS[extname(new URL(url).pathname)];
  if (!loader || context.importAttributes.type) return nextLoad(url, context);
  const { transform } = await import("esbuild");
  const { code } = await transform(await readFile(new URL(url)), { loader, format: "esm" });
  return { format: "module", source: code, shortCircuit: true };
}
