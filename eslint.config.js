import js from "@eslint/js";
import globals from "globals";

// A folder imports only those before it. docs/architecture.md says what each is for.
const LAYERS = [
  ["widget/web", ["protocol", "loader", "page", "frame", "addons", "static"]],
  ["widget/web/page", ["host", "python", "javascript", "forms", "operations"]],
  ["widget/web/frame", ["engine", "view"]],
];
const forbidden = (folders, folder) => folders.slice(folders.indexOf(folder) + 1);
const directions = LAYERS.flatMap(([parent, folders]) =>
  folders.map((folder) => {
    const [[root, top]] = LAYERS;
    const outer = parent === root ? [] : forbidden(top, parent.slice(root.length + 1));
    const names = [...forbidden(folders, folder), ...outer];
    const patterns = names.map((name) => ({
      regex: `^(\\.\\./)+${name}/`,
      message: `${folder}/ comes before ${name}/.`,
    }));
    return {
      files: [`${parent}/${folder}/**/*.js`],
      rules: { "no-restricted-imports": ["error", { patterns }] },
    };
  }),
);

export default [
  { ignores: [".venv/", "dist/", "site/", "**/_built/", "tests/released/"] },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: ["error", "always", { null: "ignore" }],
      // Prettier wraps code but not comments or strings, so this rule holds those to its width.
      "max-len": ["error", { code: 100 }],
      "no-eval": "error",
      "no-implied-eval": "error",
      "no-new-func": "error",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  ...directions,
  {
    files: ["widget/web/frame/engine/*.js"],
    rules: { "no-restricted-globals": ["error", "document"] },
  },
  // Scripts for Node end in .mjs; the rest runs in browsers.
  { files: ["**/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["**/*.mjs"], languageOptions: { globals: globals.nodeBuiltin } },
];
