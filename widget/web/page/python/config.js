/** Gathers the site's own PyScript configuration, which PyScript takes from one place only. */

import { parse as parseToml } from "smol-toml";

/** @typedef {Record<string, any>} Config */

/**
 * Merges the `config` attributes of `tags` with every <py-config>, and removes those elements.
 * @param {Element[]} tags
 * @returns {Promise<Config>}
 */
export async function readConfig(tags) {
  const elements = [...document.querySelectorAll("py-config")];
  const sources = new Set([
    ...elements.map((element) => element.getAttribute("src") ?? element.textContent),
    ...tags.map((tag) => tag.getAttribute("config")),
  ]);
  for (const element of elements) element.remove();
  const configs = await Promise.all([...sources].map((source) => read(source?.trim() ?? "")));
  return configs.reduce(merge, {});
}

/**
 * Removes `packages` from the config and returns them. PyScript would otherwise fetch them from a
 * public registry with micropip.
 * @param {Config} config
 * @returns {string[]}
 */
export function takePackages(config) {
  /** @type {string[]} */
  const all = [config.packages ?? []].flat().map(String);
  // Leave these wheels in the config: PyScript passes them straight to Pyodide, which fetches them
  // from the address that the site gave.
  const direct = all.filter(
    (entry) => config.packages_cache === "passthrough" && entry.endsWith(".whl"),
  );
  config.packages = direct.length ? direct : undefined;
  return all.filter((entry) => !direct.includes(entry));
}

/**
 * @param {string} source JSON, TOML, or the URL of either.
 * @returns {Promise<Config>}
 */
async function read(source) {
  if (!/^[^\s{]+\.(json|toml|txt)(\?\S*)?$/i.test(source)) return parse(source);
  const response = await fetch(source);
  if (!response.ok) throw new Error(`The config ${source} answered ${response.status}.`);
  const config = parse((await response.text()).trim());
  if (!config.files) return config;
  // Paths in a config file are relative to that file. Braces mark PyScript's placeholders, so they
  // must not be escaped.
  const files = Object.entries(config.files).map(([from, to]) => [
    from.startsWith("{") ? from : new URL(from, response.url).href.replace(/%7[BD]/g, decodeURI),
    to,
  ]);
  return { ...config, files: Object.fromEntries(files) };
}

/** @param {string} text */
function parse(text) {
  return text.startsWith("{") ? JSON.parse(text) : parseToml(text);
}

/** @type {(merged: Config, config: Config) => Config} */
function merge(merged, config) {
  for (const [key, value] of Object.entries(config)) {
    if (Array.isArray(value)) merged[key] = [...new Set([...(merged[key] ?? []), ...value])];
    else merged[key] = typeof value === "object" ? merge({ ...merged[key] }, value ?? {}) : value;
  }
  return merged;
}
